package dev.mutarank.app.internal.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.JsonLines;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.GraphUpdates;
import dev.mutarank.engine.graph.LiveGraph;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.streams.graph.GraphLog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options of {@code export} that write the inputs themselves. */
final class DataExport {
  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description =
          "Also write the labeled rows to this new file, or the graph as it is now to this new folder.")
  private Path data;

  @Option(
      names = "--bundle",
      required = true,
      paramLabel = "BUNDLE",
      description = "With --data: the bundle being served.")
  private Path bundleFile;

  /** Writes the data, and returns which ids it has. */
  Predicate<String> write(Deployment deployment, Map<String, String> labels, Terminal terminal) {
    if (Files.exists(data)) {
      throw new BadInputException(
          data + " exists already; give --data a new name, so that nothing is overwritten");
    }
    try (Bundle bundle = Bundle.open(bundleFile)) {
      Map<String, String> all = new TreeMap<>(bundle.labels());
      all.putAll(labels);
      return bundle
          .graph()
          .map(graph -> writeGraph(graph, all, deployment, terminal))
          .orElseGet(() -> writeRows(labels, deployment, terminal));
    }
  }

  private Predicate<String> writeGraph(
      Graph start, Map<String, String> labels, Deployment deployment, Terminal terminal) {
    LiveGraph live = new LiveGraph(start);
    try (GraphLog log = new GraphLog(deployment)) {
      log.catchUp(
          (changes, upTo) ->
              changes.forEach(
                  change -> live.apply(GraphUpdates.stored(change.json()), node -> {})));
    }
    Graph graph = live.snapshot();
    GraphFiles.write(graph, data);
    labels.keySet().removeIf(id -> live.number(id) < 0);
    CsvOutput.write(
        data.resolve("labels.csv"),
        List.of("id", "label"),
        labels.entrySet().stream().map(label -> List.of(label.getKey(), label.getValue())));
    terminal.print(
        "Wrote %,d nodes, %,d edges and %,d labels, the bundle's included, to %s",
        graph.nodes().count(), graph.edges().count(), labels.size(), data);
    return labels::containsKey;
  }

  private Predicate<String> writeRows(
      Map<String, String> labels, Deployment deployment, Terminal terminal) {
    Map<String, ObjectNode> rows = new TreeMap<>();
    try (TopicReader examples = new TopicReader(deployment, Topic.EXAMPLES)) {
      examples.catchUp(
          (id, value) -> {
            rows.remove(id);
            if (value != null && labels.containsKey(id)) {
              rows.put(
                  id,
                  Json.object(
                      AvroCodec.INPUT.decode(value).getData(),
                      "the data of input " + BadInputException.quote(id)));
            }
          });
    }
    Set<String> columns = new LinkedHashSet<>();
    rows.values().forEach(row -> row.fieldNames().forEachRemaining(columns::add));
    columns.removeAll(Set.of("id", "label"));
    CsvOutput.write(
        data,
        Stream.concat(Stream.of("id", "label"), columns.stream()).toList(),
        rows.entrySet().stream()
            .map(
                row ->
                    Stream.concat(
                            Stream.of(row.getKey(), requireNonNull(labels.get(row.getKey()))),
                            columns.stream().map(name -> JsonLines.cell(row.getValue().path(name))))
                        .toList()));
    terminal.print("Wrote %,d labeled rows to %s", rows.size(), data);
    return rows::containsKey;
  }
}
