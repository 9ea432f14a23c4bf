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
  /** What a label two hops away counts, beside one of a neighbour. */
  private static final float SECOND_HOP = 0.35f;

  private final NodeParts.Settings settings;
  private final LiveGraph graph;
  private final NearbyLabels nearby;

  /** The live labels alone, with one more class for those that the model lacks. */
  private final NearbyLabels liveNearby;

  private final SimilarLabels similar;
  private final Map<String, Integer> voters = new HashMap<>();
  private final Map<String, String> live = new HashMap<>();
  private final Map<String, Integer> classNumbers = new HashMap<>();

  LabelContext(NodeParts parts, LiveGraph graph) {
    this.graph = graph;
    settings = parts.settings();
    settings.classes().forEach(name -> classNumbers.put(name, classNumbers.size()));
    Nodes frozen = parts.graph().nodes();
    int classes = settings.classes().size();
    double[][] links =
        NearbyLabels.links(
            parts.graph().edges().links(),
            frozen.ids().stream().mapToInt(this::labelOf).toArray(),
            classes);
    nearby = new NearbyLabels(graph.links(), node -> labelOf(graph.ids().get(node)), links);
    liveNearby =
        new NearbyLabels(
            graph.links(),
            node -> liveLabelOf(graph.ids().get(node)),
            new double[classes + 1][classes + 1]);
    settings.voters().forEach(id -> voters.put(id, voters.size()));
    similar =
        new SimilarLabels(
            settings.voters().stream()
                .map(id -> settings.scaling().apply(frozen.features().get(frozen.number(id))))
                .toList(),
            settings.voters().stream().mapToInt(this::labelOf).toArray(),
            classes);
  }

  /** The bundle's own labels stand. */
  void put(NodeLabel label) {
    if (label.label().isEmpty()) {
      live.remove(label.id());
    } else {
      live.put(label.id(), label.label());
    }
    int node = graph.number(label.id());
    if (node >= 0) {
      Arrays.stream(graph.links().sources(node)).forEach(this::edgesChanged);
    }
  }

  void edgesChanged(int node) {
    nearby.edgesChanged(node);
    liveNearby.edgesChanged(node);
  }

  /** [signals, classes]. */
  float[] nearby(int node) {
    return nearby.of(node, settings.labels().containsKey(graph.ids().get(node)));
  }

  /**
   * Per class, and last for all that the model lacks, how much the live labels near a node speak
   * for it.
   */
  float[] liveSupport(int node) {
    float[] support = new float[classNumbers.size() + 1];
    if (!live.isEmpty()) {
      float[] signals = liveNearby.of(node, false);
      for (int c = 0; c < support.length; c++) {
        support[c] = signals[c] + SECOND_HOP * signals[support.length + c];
      }
    }
    return support;
  }

  float[] votes(String id, FeatureRow scaled) {
    return similar.of(scaled, voters.getOrDefault(id, -1));
  }

  private int labelOf(String id) {
    Integer known = settings.labels().get(id);
    return known != null ? known : classNumbers.getOrDefault(live.get(id), -1);
  }

  private int liveLabelOf(String id) {
    return live.containsKey(id) && !settings.labels().containsKey(id)
        ? classNumbers.getOrDefault(live.get(id), classNumbers.size())
        : -1;
  }
}
