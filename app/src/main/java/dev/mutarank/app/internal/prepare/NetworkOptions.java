package dev.mutarank.app.internal.prepare;

import dev.mutarank.engine.gnn.Activation;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.table.ModelFiles;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say what a graph network's weights do not reveal. */
final class NetworkOptions {
  @Option(
      names = "--activation",
      paramLabel = "NAME",
      description =
          "Between layers: relu (default), elu, leaky-relu, gelu, silu, selu, mish, softplus, tanh, sigmoid or none.")
  private Activation activation = Activation.RELU;

  @Option(
      names = "--layers",
      paramLabel = "NAME",
      split = ",",
      description = "The layers in the order they run. Default: by shape, then name.")
  private List<String> layers = List.of();

  @Option(
      names = "--set",
      paramLabel = "[LAYER.]KEY=VALUE",
      description =
          "A layer setting that weights do not reveal: add_self_loops, normalize, improved, negative_slope, concat, aggr, the activation after it, or for whole graphs pool (mean, sum or max).")
  private List<String> settings = List.of();

  PygModel model(Path file) {
    ModelFiles.refusePickle(file);
    return new PygModel(file, activation, layers, settings);
  }
}
