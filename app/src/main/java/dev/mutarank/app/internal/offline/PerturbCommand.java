package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Outputs;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.GraphOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.papers.Perturbation;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "perturb",
    description = "Write a damaged copy of a graph's edges, to pass to other commands as --edges.")
public final class PerturbCommand extends ConsoleCommand {
  private static final double HIGHEST_RATE = 10;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description = "A folder with nodes.csv and edges.csv.")
  private Path data;

  @Option(
      names = "--attack",
      required = true,
      paramLabel = "NAME",
      description = "dice, random-add, random-remove or random-flip.")
  private Perturbation attack;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The edge list to write.")
  private Path out;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description =
          "For dice, which changes only edges between labeled nodes. Repeat it to include the test labels.")
  private List<Path> labels = List.of();

  @Option(
      names = "--rate",
      paramLabel = "SHARE",
      description = "Pairs of nodes to change, as a share of those that are linked. Default: 0.3.")
  private double rate = 0.3;

  @Option(names = "--seed", paramLabel = "N", description = "Default: 0.")
  private long seed;

  @Mixin private GraphOptions options;

  @Override
  protected void run(Terminal terminal) {
    if (!(rate >= 0 && rate <= HIGHEST_RATE)) {
      throw new BadInputException("--rate is " + rate + "; use a share from 0 to 10, such as 0.3");
    }
    if (attack == Perturbation.DICE && labels.isEmpty()) {
      throw new BadInputException("dice must know the nodes' classes; give --labels");
    }

    Outputs.check(
        out,
        Stream.concat(labels.stream(), options.files().sources(data).stream())
            .toArray(Path[]::new));
    Graph graph = options.files().read(data, terminal);
    int[] classes = classes(graph.nodes());
    long unlabeled = Arrays.stream(classes).filter(label -> label < 0).count();
    if (attack == Perturbation.DICE && unlabeled > 0) {
      terminal.warn(
          "dice leaves the edges of "
              + unlabeled
              + " unlabeled nodes alone; to stress the nodes that you evaluate on, add their labels with another --labels");
    }
    Edges changed = attack.apply(graph.edges(), classes, rate, seed);
    GraphFiles.writeEdges(new Graph(graph.nodes(), changed), out);
    terminal.print(
        "Wrote %,d edges to %s; the graph has %,d", changed.count(), out, graph.edges().count());
  }

  private int[] classes(Nodes nodes) {
    int[] classes = new int[nodes.count()];
    Arrays.fill(classes, -1);
    Map<String, Integer> numbers = new HashMap<>();
    for (Path path : labels) {
      LabelFile file = LabelFile.read(path);
      file.byId()
          .forEach(
              (id, label) ->
                  classes[nodes.number(id, file.path())] =
                      numbers.computeIfAbsent(label, unseen -> numbers.size()));
    }
    return classes;
  }
}
