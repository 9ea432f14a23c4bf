package dev.mutarank.app;

import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.table.ModelFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a model, its data and its labels. */
final class SubjectOptions {
  @Option(
      names = "--model",
      paramLabel = "FILE",
      description =
          "ONNX, TorchScript, XGBoost JSON or UBJ, the URL of an Open Inference Protocol model, or the safetensors of a graph network, LSTM or GRU.")
  @Nullable String model;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description =
          "A table as CSV, TSV, JSON Lines or Parquet; a folder of images or texts; a NumPy or IDX array; or a folder with nodes.csv and edges.csv.")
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

  @Mixin DeepOptions deep;
  @Mixin NetworkOptions network;
  @Mixin KillOptions kill;

  /** The options that it shares with the commands that score. */
  record Shared(GraphOptions graph, TableOptions table, PolicyOptions policy, DeviceOption device) {
    TableFiles files() {
      return table.files(graph.files().ignoredColumns());
    }
  }

  /** The files that {@link Preparing} reads. */
  Stream<Path> sources(Shared shared) {
    Stream<Path> read =
        isGraph(shared) ? shared.graph().files().sources(data).stream() : Stream.of(data);
    Stream<Path> modelFile =
        Stream.ofNullable(model).filter(name -> !ModelFiles.isAddress(name)).map(Path::of);
    return Stream.of(
            read,
            modelFile,
            Stream.of(labels, relations, check, heldOut, shared.table().predictions))
        .flatMap(paths -> paths)
        .filter(Objects::nonNull);
  }

  boolean isGraph(Shared shared) {
    return deep.kindOf(given(shared)) == DeepOptions.KindName.GRAPH;
  }

  DeepOptions.Given given(Shared shared) {
    return new DeepOptions.Given(
        Optional.ofNullable(model),
        data,
        Optional.ofNullable(labels),
        Optional.ofNullable(heldOut),
        shared.files());
  }
}
