package dev.mutarank.engine.node;

import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.LiveGraph;
import dev.mutarank.engine.graph.Nodes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * The signals that a bundle's labels give a node. How classes link, and the voters' features, stay
 * as they are in the bundle's own graph, so that a change of the graph moves only signals near it.
 */
record LabelContext(NearbyLabels nearby, SimilarLabels similar, Map<String, Integer> voters) {
  static LabelContext of(NodeParts parts, LiveGraph graph) {
    NodeParts.Settings settings = parts.settings();
    Nodes frozen = parts.graph().nodes();
    int classes = settings.classes().size();
    ToIntFunction<String> label = id -> settings.labels().getOrDefault(id, -1);
    double[][] links =
        NearbyLabels.links(
            parts.graph().edges().links(),
            frozen.ids().stream().mapToInt(label).toArray(),
            classes);
    Map<String, Integer> voters = new HashMap<>();
    settings.voters().forEach(id -> voters.put(id, voters.size()));
    return new LabelContext(
        new NearbyLabels(graph.links(), node -> label.applyAsInt(graph.ids().get(node)), links),
        new SimilarLabels(
            settings.voters().stream()
                .map(id -> settings.scaling().apply(frozen.features().get(frozen.number(id))))
                .toList(),
            settings.voters().stream().mapToInt(label).toArray(),
            classes),
        voters);
  }

  float[] votes(String id, FeatureRow scaled) {
    return similar.of(scaled, voters.getOrDefault(id, -1));
  }
}
