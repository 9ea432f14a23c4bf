package dev.mutarank.app;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.deep.DeepParts;
import dev.mutarank.engine.deep.Medium;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.deep.Study;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.KnownLabels;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.sequence.Coverage;
import dev.mutarank.engine.sequence.Readout;
import dev.mutarank.engine.sequence.SequenceMedium;
import dev.mutarank.engine.source.Content;
import dev.mutarank.engine.source.Folder;
import dev.mutarank.engine.source.Source;
import dev.mutarank.engine.table.ModelFiles;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.text.TextMedium;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The options for images, texts and sequences, and the steps from them to a {@link Medium} and its
 * inputs.
 */
final class DeepOptions {
  enum KindName {
    TABLE,
    GRAPH,
    IMAGE,
    TEXT,
    SEQUENCE
  }

  private static final int TRIED_FIRST = 20;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description =
          "table, graph, image, text or sequence. Default: as --data and --model suggest.")
  private @Nullable KindName kind;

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
  @Mixin private ImageOptions image;

  /**
   * A user's files; without {@code labels} they are a table's own column, or the names of folders.
   */
  record Given(
      Optional<String> model,
      Path data,
      Optional<Path> labels,
      Optional<Path> heldOut,
      TableFiles table) {}

  /**
   * A safetensors model with a path that is nothing else is still meant as a graph, and gets that
   * error.
   */
  KindName kindOf(Given files) {
    boolean weights = files.model().filter(name -> name.endsWith(".safetensors")).isPresent();
    KindName found =
        kind != null
            ? kind
            : textColumn != null
                ? KindName.TEXT
                : Source.find(files.data())
                    .map(
                        source ->
                            source instanceof Folder folder && folder.content() != Content.ARRAY
                                ? KindName.valueOf(folder.content().name())
                                : weights ? KindName.SEQUENCE : KindName.IMAGE)
                    .or(() -> onlyColumn(files))
                    .orElse(
                        weights || Files.isDirectory(files.data())
                            ? KindName.GRAPH
                            : KindName.TABLE);
    if (found != KindName.IMAGE && image.detector == ImageOptions.DetectorName.VAE) {
      throw new BadInputException("--detector vae is for images; leave it out");
    }
    return found;
  }

  /** A model with its inputs, none of which has been run yet. */
  record Opened(Medium<?> medium, Study.Sources sources) {
    Opened with(KnownLabels labels) {
      return new Opened(medium, new Study.Sources(sources.data(), sources.naming(), labels));
    }
  }

  Opened open(KindName which, Given files, Compute compute, Progress progress) {
    String name = Choices.word(which.name());
    List<String> fields =
        Stream.concat(Stream.ofNullable(textColumn), Stream.of(name)).distinct().toList();
    Source unnamed = Source.open(files.data(), fields, files.table());
    Optional<LabelFile> given = files.labels().map(path -> LabelFile.read(path, files.table()));
    DeepParts.Naming naming =
        new DeepParts.Naming(
            fields,
            fileIds.of(
                unnamed,
                () ->
                    given
                        .or(() -> files.heldOut().map(path -> LabelFile.read(path, files.table())))
                        .map(labels -> labels.byId().keySet())
                        .orElse(Set.of())));
    Source source = unnamed.named(naming.fileIds());
    source.warnOfLeftOut(progress);
    KnownLabels labels =
        KnownLabels.of(
            given.orElseGet(() -> ownLabels(source, files)), files.heldOut(), files.table());
    progress.note("The inputs are " + name + "s (--kind)");
    Medium<?> medium =
        medium(which, files.model().map(DeepOptions::modelFile), source, naming, compute, progress);
    return new Opened(medium, new Study.Sources(source, naming, labels));
  }

  private Medium<?> medium(
      KindName which,
      Optional<ModelFile> model,
      Source source,
      DeepParts.Naming naming,
      Compute compute,
      Progress progress) {
    if (which == KindName.TEXT) {
      return new TextMedium(
          model,
          model
              .flatMap(
                  file ->
                      Optional.ofNullable(tokenizer)
                          .or(
                              () ->
                                  Optional.of(Path.of(file.name()).resolveSibling("tokenizer.json"))
                                      .filter(Files::exists)))
              .map(ModelFile::read),
          compute);
    }
    return which == KindName.IMAGE
        ? image.medium(model, first(source, naming, ImageMedium::check), compute, progress)
        : SequenceMedium.of(
            model,
            readout,
            (float) threshold,
            first(source, naming, NumberArray::of),
            compute,
            progress);
  }

  /** The content of the first input that passes {@code check}. */
  private static JsonNode first(Source source, DeepParts.Naming naming, Consumer<JsonNode> check) {
    List<JsonNode> found = new ArrayList<>();
    List<BadInputException> faults = new ArrayList<>();
    source.forEach(
        entry -> {
          if (found.isEmpty() && faults.size() < TRIED_FIRST) {
            entry
                .read(
                    input -> {
                      check.accept(naming.content(input));
                      return naming.content(input);
                    },
                    faults::add)
                .ifPresent(found::add);
          }
        });
    return found.stream()
        .findFirst()
        .orElseThrow(
            () ->
                faults.isEmpty()
                    ? new BadInputException("--data has no inputs; add some")
                    : faults.get(0));
  }

  private static LabelFile ownLabels(Source source, Given files) {
    if (source instanceof Source.Stacked) {
      throw new BadInputException(
          "an array needs --labels; give a file of id,label or an array of classes");
    }
    return source instanceof Folder folder
        ? new LabelFile(files.data(), folder.labels())
        : LabelFile.read(files.data(), files.table());
  }

  private static ModelFile modelFile(String model) {
    if (ModelFiles.isAddress(model)) {
      throw new BadInputException(
          "a model's URL serves tables only; give the model's file, or its --predictions");
    }
    return ModelFile.read(Path.of(model));
  }

  /** A table that cannot be opened is left to the kind that explains why. */
  private static Optional<KindName> onlyColumn(Given files) {
    try {
      List<String> names =
          files.table().open(files.data(), List.of()).names().stream()
              .map(CsvFile::key)
              .filter(name -> !name.equals(Prediction.FIELD))
              .toList();
      return Stream.of(KindName.IMAGE, KindName.TEXT, KindName.SEQUENCE)
          .filter(one -> names.equals(List.of(Choices.word(one.name()))))
          .findFirst();
    } catch (BadInputException e) {
      return Optional.empty();
    }
  }
}
