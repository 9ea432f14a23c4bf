package dev.mutarank.app;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.GraphUpdates;
import dev.mutarank.engine.graph.LiveGraph;
import dev.mutarank.streams.graph.GraphLog;
import dev.mutarank.streams.kafka.Deployment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import picocli.CommandLine.Option;

/** The options of {@code export} that write the inputs themselves. */
final class DataExport {
  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description = "Also write the graph as it is now to this new folder.")
  private Path data;

  @Option(
      names = "--bundle",
      required = true,
      paramLabel = "BUNDLE",
      description = "With --data: the bundle being served.")
  private Path bundleFile;

  /** Writes the data, and returns which ids it has. */
  Predicate<String> write(Deployment deployment, Terminal terminal) {
    if (Files.exists(data)) {
      throw new BadInputException(
          data + " exists already; give --data a new name, so that nothing is overwritten");
    }
    try (Bundle bundle = Bundle.open(bundleFile)) {
      return writeGraph(bundle.graph().orElseThrow(), deployment, terminal);
    }
  }

  private Predicate<String> writeGraph(Graph start, Deployment deployment, Terminal terminal) {
    LiveGraph live = new LiveGraph(start);
    try (GraphLog log = new GraphLog(deployment)) {
      log.catchUp(
          (changes, upTo) ->
              changes.forEach(
                  change -> live.apply(GraphUpdates.stored(change.json()), node -> {})));
    }
    Graph graph = live.snapshot();
    GraphFiles.write(graph, data);
    terminal.print(
        "Wrote %,d nodes and %,d edges to %s", graph.nodes().count(), graph.edges().count(), data);
    return id -> live.number(id) >= 0;
  }
}
