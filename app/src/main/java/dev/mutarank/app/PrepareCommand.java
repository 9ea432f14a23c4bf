package dev.mutarank.app;

import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.files.ProbabilityFile;
import dev.mutarank.engine.gnn.Activation;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.node.NodePreparation;
import dev.mutarank.engine.node.NodeRecipe;
import dev.mutarank.engine.node.NodeSubject;
import dev.mutarank.engine.node.ProbabilityCheck;
import dev.mutarank.engine.node.StatisticalKill;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "prepare",
    description = "Train a model's mutants and first ranker, and write them as a bundle.")
final class PrepareCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Option(
      names = "--model",
      required = true,
      paramLabel = "FILE",
      description = "PyTorch Geometric weights, as safetensors.")
  private Path model;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description = "A folder with nodes.csv and edges.csv, gzipped or not.")
  private Path data;

  @Option(
      names = "--labels",
      required = true,
      paramLabel = "FILE",
      description = "The labels that you have, as id,label.")
  private Path labels;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "BUNDLE",
      description = "The bundle file to write.")
  private Path out;

  @Option(
      names = "--check",
      paramLabel = "FILE",
      description = "The model's own probabilities for some nodes; stop unless ours match.")
  private @Nullable Path check;

  @Option(
      names = "--held-out",
      paramLabel = "FILE",
      description = "More labels, which the model never trained on.")
  private @Nullable Path heldOut;

  @Option(
      names = "--reference",
      paramLabel = "MODE",
      description = "Whether the model trained on --labels: training, held-out or auto (default).")
  private ReferenceMode reference = ReferenceMode.AUTO;

  @Option(
      names = "--recipe",
      paramLabel = "NAME",
      description =
          "Which mutants and ranker to build: default, or paper for NodeRank as published.")
  private String recipe = Methods.DEFAULT;

  @Option(names = "--seed", paramLabel = "N", description = "Seeds every random draw. Default: 0.")
  private long seed;

  @Option(
      names = "--classes",
      paramLabel = "NAME",
      split = ",",
      description = "The model's outputs, in order. Default: the labels, sorted.")
  private List<String> classes = List.of();

  @Option(
      names = "--activation",
      paramLabel = "NAME",
      description = "Between layers: relu (default), elu, leaky-relu, gelu, tanh, sigmoid or none.")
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
          "A layer setting that weights do not reveal: add_self_loops, normalize, improved, negative_slope, concat or aggr.")
  private List<String> settings = List.of();

  @Mixin private KillOptions kill;
  @Mixin private GraphOptions graph;
  @Mixin private DeviceOption device;

  @Override
  public void run() {
    Terminal terminal = new Terminal(spec);
    NodeRecipe chosen = NodeRecipe.named(recipe);
    Optional<StatisticalKill> statistical = kill.statistical();
    Outputs.check(
        out,
        Stream.concat(
                Stream.of(model, labels, check, heldOut), graph.files().sources(data).stream())
            .toArray(Path[]::new));
    try (Compute compute = device.open()) {
      NodeSubject subject =
          NodeSubject.read(
              new PygModel(model, activation, layers, settings),
              data,
              graph.files(),
              labels,
              Optional.ofNullable(heldOut),
              classes,
              terminal);
      if (check == null) {
        terminal.note(
            "To confirm these assumptions, pass the model's own probabilities with --check");
      } else {
        ProbabilityCheck.run(subject, ProbabilityFile.read(check), compute, terminal);
      }
      terminal.note("Running mutants on " + compute.deviceName());
      Preparation.write(
          NodePreparation.train(subject, chosen, statistical, seed, compute, terminal),
          reference,
          out,
          terminal);
    }
    terminal.print("Wrote %s", out);
  }
}
