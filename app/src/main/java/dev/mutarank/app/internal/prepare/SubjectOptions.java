package dev.mutarank.app.internal.prepare;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.options.GraphOptions;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.app.internal.options.TaskOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.bundle.internal.Kinds;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.image.internal.ImageProvider;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.node.internal.NodeProvider;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.table.ModelFiles;
import dev.mutarank.engine.table.internal.TableProvider;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a model, its data and its labels. */
public final class SubjectOptions {
  @Option(
      names = "--model",
      paramLabel = "FILE",
      description =
          "ONNX, TorchScript, XGBoost JSON or UBJ, LightGBM's text, the URL of an Open Inference Protocol model, or the safetensors of a graph network, LSTM or GRU.")
  @Nullable String model;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description =
          "A table as CSV, TSV, JSON Lines, Parquet or xlsx; a folder of images or texts; a NumPy or IDX array; or a folder with nodes.csv and edges.csv.")
  Path data;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description =
          "The labels that you have, as id,label. Default: a table's own label column, or the folder that each file is in.")
  @Nullable Path labels;

  @Option(
      names = "--check",
      paramLabel = "FILE",
      description = "The model's own probabilities for some of --data; stop unless ours match.")
  @Nullable Path check;

  @Option(
      names = "--held-out",
      paramLabel = "FILE",
      description = "More labels, which the model never trained on.")
  @Nullable Path heldOut;

  @Option(
      names = "--reference",
      paramLabel = "MODE",
      description = "Whether the model trained on --labels: training, held-out or auto (default).")
  ReferenceMode reference = ReferenceMode.AUTO;

  @Option(
      names = "--recipe",
      paramLabel = "NAME",
      description =
          "Which mutants and ranker to build: default, or paper for the published method.")
  String recipe = Methods.DEFAULT;

  @Option(names = "--seed", paramLabel = "N", description = "Seeds every random draw. Default: 0.")
  long seed;

  @Option(
      names = "--classes",
      paramLabel = "NAME",
      split = ",",
      description = "The model's outputs, in order. Default: the labels, sorted.")
  List<String> classes = List.of();

  @Option(
      names = "--model-output",
      paramLabel = "NAME",
      description = "For a URL: the output that holds probabilities.")
  String output = "";

  @Option(
      names = "--relations",
      paramLabel = "FILE",
      description =
          "For a table's model: what must hold, one a line, as in 'raising income never lowers approve'. It needs no labels.")
  @Nullable Path relations;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      converter = KindNames.class,
      completionCandidates = KindNames.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: as --data and --model suggest.")
  private @Nullable KindProvider kind;

  @Mixin TaskOptions task;
  @Mixin ColumnOptions columns;
  @Mixin DeepOptions deep;
  @Mixin NetworkOptions network;
  @Mixin KillOptions kill;

  /** Lists and reads the values of {@code --kind}. */
  static final class KindNames implements Iterable<String>, ITypeConverter<KindProvider> {
    @Override
    public Iterator<String> iterator() {
      return Kinds.ALL.stream().map(KindProvider::flag).iterator();
    }

    @Override
    public KindProvider convert(String text) {
      return Choices.among(Kinds.ALL, KindProvider::flag, text);
    }
  }

  /** The column of times is no feature, unless a model may read it. */
  PrepareRequest request(
      TableOptions table, GraphOptions graph, Optional<String> timeField, Progress progress) {
    if (model == null && table.predictions == null) {
      throw new BadInputException(
          "give the model with --model, or what it answered with --predictions");
    }
    return request(table, graph, timeField, false, progress);
  }

  /** For a model of numbers or tags, whose kind reads neither it nor its log. */
  PrepareRequest requestWithoutModel(
      TableOptions table, GraphOptions graph, Optional<String> timeField, Progress progress) {
    if (model != null
        || check != null
        || table.predictions == null
        || !recipe.equals(Methods.DEFAULT)) {
      throw new BadInputException(
          "--task works from what the model answered; give --predictions, and leave --model, --check and --recipe out");
    }
    return request(
        table,
        graph,
        timeField,
        false,
        files ->
            new PrepareRequest.Model(
                Optional.empty(), List.of(), Optional.empty(), Optional.empty()),
        progress);
  }

  /** A command may take these options and do without data. */
  public boolean hasData() {
    return data != null;
  }

  PrepareRequest request(
      TableOptions table,
      GraphOptions graph,
      Optional<String> timeField,
      boolean everyLabel,
      Progress progress) {
    return request(
        table,
        graph,
        timeField,
        everyLabel,
        files ->
            new PrepareRequest.Model(
                Optional.ofNullable(model),
                classes,
                Optional.ofNullable(table.predictions)
                    .map(file -> PredictionFile.open(file, files)),
                Optional.ofNullable(check)),
        progress);
  }

  private PrepareRequest request(
      TableOptions table,
      GraphOptions graph,
      Optional<String> timeField,
      boolean everyLabel,
      Function<TableFiles, PrepareRequest.Model> modelOf,
      Progress progress) {
    BadRows badRows = new BadRows(table.skipBadRows, progress);
    TableFiles files =
        table
            .files(
                Stream.of(
                        graph.files().ignoredColumns().stream(),
                        columns.shown(),
                        timeField.filter(any -> model == null).stream())
                    .flatMap(names -> names)
                    .toList())
            .withBadRowsTo(badRows);

    Stream<Record> kindOptions =
        Stream.of(
            new TableProvider.Options(
                output,
                Optional.ofNullable(relations),
                columns.missing(),
                columns.wishes(timeField)),
            new NodeProvider.Options(graph.files(), network::model, kill.statistical()));
    return new PrepareRequest(
        new PrepareRequest.Data(
            data, Optional.ofNullable(labels), Optional.ofNullable(heldOut), files),
        modelOf.apply(files),
        new PrepareRequest.Choices(recipe, seed, badRows, everyLabel),
        Stream.concat(kindOptions, deep.forProviders()).toList());
  }

  /** The chosen or detected kind. A flag that would do nothing for it is refused. */
  KindProvider provider(PrepareRequest request) {
    KindProvider provider = kind != null ? kind : Kinds.detect(request);
    if (deep.image.forProvider().vae() && !(provider instanceof ImageProvider)) {
      throw new BadInputException("--detector vae is for images; leave it out");
    }
    if (kill.statistical().isPresent() && !(provider instanceof NodeProvider)) {
      throw new BadInputException("--kill statistical is for graphs; leave it out");
    }
    if (relations != null && (model == null || !(provider instanceof TableProvider))) {
      throw new BadInputException(
          "--relations runs a table's --model on changed rows; give one, or leave it out");
    }
    columns.check(provider, model != null);
    return provider;
  }

  /** The files that these options name, besides the data. */
  Stream<Path> sideFiles() {
    Stream<Path> modelFile =
        Stream.ofNullable(model).filter(name -> !ModelFiles.isAddress(name)).map(Path::of);
    return Stream.concat(modelFile, Stream.of(labels, relations, check, heldOut))
        .filter(Objects::nonNull);
  }
}
