package dev.mutarank.engine.image.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.deep.Study;
import dev.mutarank.engine.deep.internal.DeepProvider;
import dev.mutarank.engine.deep.internal.DeepSources;
import dev.mutarank.engine.image.ImageFormat;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.source.Content;
import dev.mutarank.engine.tensor.Compute;
import java.util.Optional;
import java.util.function.Supplier;

/** Images, as files or as an array. */
public final class ImageProvider extends DeepProvider {
  /** With {@code vae}, that detector replaces the usual one. */
  public record Options(Supplier<ImageFormat.Wishes> format, boolean vae) {}

  @Override
  public String name() {
    return ImageMedium.NAME;
  }

  @Override
  protected boolean claims(Content content, boolean weights) {
    return content == Content.IMAGE || (content == Content.ARRAY && !weights);
  }

  @Override
  protected ImageMedium medium(
      PrepareRequest request, Study.Sources sources, Compute compute, Progress progress) {
    Optional<ModelFile> model = modelFile(request);
    Options options = request.options(Options.class);
    JsonNode first = DeepSources.first(sources, ImageMedium::check);
    return ImageMedium.of(model, options.format.get(), first, options.vae, compute, progress);
  }

  @Override
  protected ImageMedium medium(ArchiveReader bundle, Compute compute) {
    return ImageMedium.read(bundle, compute);
  }
}
