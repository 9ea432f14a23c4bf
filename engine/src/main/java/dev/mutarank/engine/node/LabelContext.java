package dev.mutarank.engine.node;

import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.LiveGraph;
import dev.mutarank.engine.graph.Nodes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The signals that labels give a node. Live labels count among the nearby ones. How classes link,
 * and the voters' features, stay as they are in the bundle's own graph, so that a label or a change
 * of the graph moves only signals near it.
 */
final class LabelContext {
  private final NodeParts.Settings settings;
  private final LiveGraph graph;
  private final NearbyLabels nearby;
  private final SimilarLabels similar;
  private final Map<String, Integer> voters = new HashMap<>();
  private final Map<String, Integer> live = new HashMap<>();

  LabelContext(NodeParts parts, LiveGraph graph) {
    this.graph = graph;
    settings = parts.settings();
    Nodes frozen = parts.graph().nodes();
    int classes = settings.classes().size();
    double[][] links =
        NearbyLabels.links(
            parts.graph().edges().links(),
            frozen.ids().stream().mapToInt(this::labelOf).toArray(),
            classes);
    nearby = new NearbyLabels(graph.links(), node -> labelOf(graph.ids().get(node)), links);
    settings.voters().forEach(id -> voters.put(id, voters.size()));
    similar =
        new SimilarLabels(
            settings.voters().stream()
                .map(id -> settings.scaling().apply(frozen.features().get(frozen.number(id))))
                .toList(),
            settings.voters().stream().mapToInt(this::labelOf).toArray(),
            classes);
  }

  /** A class that the model lacks counts as no label, and the bundle's own labels stand. */
  void put(NodeLabel label) {
    live.put(label.id(), settings.classes().indexOf(label.label()));
    int node = graph.number(label.id());
    if (node >= 0) {
      Arrays.stream(graph.links().sources(node)).forEach(nearby::edgesChanged);
    }
  }

  void edgesChanged(int node) {
    nearby.edgesChanged(node);
  }

  /** [signals, classes]. */
  float[] nearby(int node) {
    return nearby.of(node, settings.labels().containsKey(graph.ids().get(node)));
  }

  float[] votes(String id, FeatureRow scaled) {
    return similar.of(scaled, voters.getOrDefault(id, -1));
  }

  private int labelOf(String id) {
    Integer known = settings.labels().get(id);
    return known != null ? known : live.getOrDefault(id, -1);
  }
}
