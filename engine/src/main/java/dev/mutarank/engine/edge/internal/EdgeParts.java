package dev.mutarank.engine.edge.internal;

import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.table.internal.NumberMutants;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Everything that a bundle of edges stores.
 *
 * @param mutants none if there were too few labels
 */
record EdgeParts(EdgeGraph graph, Labels labels, Optional<NumberMutants> mutants) {
  private static final String LABELS = "edge/labels.json";
  private static final String MUTANTS = "edge/mutants.json";

  /** The labels, dealt into {@link EdgeRows#PARTS}. */
  record Labels(List<String> classes, List<DealtLabel> dealt) {
    Map<String, String> byId() {
      return dealt.stream()
          .collect(Collectors.toMap(DealtLabel::id, one -> classes.get(one.label())));
    }
  }

  static EdgeParts read(ArchiveReader archive) {
    return new EdgeParts(
        EdgeGraph.read(archive),
        readLabels(archive),
        Optional.of(MUTANTS)
            .filter(archive::has)
            .map(part -> archive.readJson(part, NumberMutants.class)));
  }

  static Labels readLabels(ArchiveReader archive) {
    return archive.readJson(LABELS, Labels.class);
  }

  void write(ArchiveWriter archive) throws IOException {
    graph.write(archive);
    archive.addJson(LABELS, labels);
    if (mutants.isPresent()) {
      archive.addJson(MUTANTS, mutants.get());
    }
  }
}
