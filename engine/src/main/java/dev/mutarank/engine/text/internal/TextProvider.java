package dev.mutarank.engine.text.internal;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.deep.Study;
import dev.mutarank.engine.deep.internal.DeepProvider;
import dev.mutarank.engine.deep.internal.DeepSources;
import dev.mutarank.engine.source.Content;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.text.TextMedium;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Texts, as files or as a table's column. */
public final class TextProvider extends DeepProvider {
  /** Without a {@code tokenizer}, the one beside the model serves. */
  public record Options(Optional<Path> tokenizer) {}

  @Override
  public String name() {
    return TextMedium.NAME;
  }

  @Override
  public Fit detect(PrepareRequest request) {
    return request.options(DeepSources.Options.class).textColumn().isPresent()
        ? Fit.REQUESTED
        : super.detect(request);
  }

  @Override
  protected boolean claims(Content content, boolean weights) {
    return content == Content.TEXT;
  }

  @Override
  protected TextMedium medium(
      PrepareRequest request, Study.Sources sources, Compute compute, Progress progress) {
    Optional<ModelFile> model = modelFile(request);
    Optional<Path> beside =
        model.map(file -> Path.of(file.name()).resolveSibling("tokenizer.json"));
    Optional<Path> tokenizer =
        beside.flatMap(
            usual ->
                request.options(Options.class).tokenizer.or(() -> beside.filter(Files::exists)));
    return new TextMedium(model, tokenizer.map(ModelFile::read), compute);
  }

  @Override
  protected TextMedium medium(ArchiveReader bundle, Compute compute) {
    return TextMedium.read(bundle, compute);
  }
}
