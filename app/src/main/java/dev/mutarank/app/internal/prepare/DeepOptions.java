package dev.mutarank.app.internal.prepare;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.options.FileIdOption;
import dev.mutarank.engine.deep.internal.DeepSources;
import dev.mutarank.engine.sequence.Coverage;
import dev.mutarank.engine.sequence.Readout;
import dev.mutarank.engine.sequence.internal.SequenceProvider;
import dev.mutarank.engine.text.internal.TextProvider;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options for images, texts and sequences. */
final class DeepOptions {
  @Option(
      names = "--text-column",
      paramLabel = "NAME",
      description = "A table's column of texts. Default: text, if it is the only feature.")
  private @Nullable String textColumn;

  @Option(
      names = "--tokenizer",
      paramLabel = "FILE",
      description = "A text model's tokenizer.json. Default: the one beside the model.")
  private @Nullable Path tokenizer;

  @Option(
      names = "--readout",
      paramLabel = "NAME",
      description = "What an LSTM's or GRU's head reads: last (default), final, mean or max.")
  private Readout readout = Readout.LAST;

  @Option(
      names = "--coverage-threshold",
      paramLabel = "T",
      converter = Choices.Share.class,
      description = "Above this magnitude a neuron is active. Default: 0.25.")
  private double threshold = Coverage.USUAL_THRESHOLD;

  @Mixin private FileIdOption fileIds;
  @Mixin ImageOptions image;

  Stream<Record> forProviders() {
    return Stream.of(
        new DeepSources.Options(Optional.ofNullable(textColumn), fileIds.chosen()),
        new TextProvider.Options(Optional.ofNullable(tokenizer)),
        new SequenceProvider.Options(readout, (float) threshold),
        image.forProvider());
  }
}
