package dev.mutarank.engine.edge.internal;

import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.internal.NumberMutants;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns edges into the rows that mutants read: the shape of the graph around them, their ends'
 * features, and the labels of other edges. Member k never sees a label of fold k.
 */
final class EdgeRows {
  /**
   * Labels are dealt into this many parts, a few to each fold. A row to train on is made without
   * its own part too, so that it looks like the row of an edge that has no label.
   */
  static final int PARTS = 4 * NumberMutants.FOLDS;

  /** The names of the first numbers of a row. */
  static final List<String> SHAPE =
      List.of(
          "other edges of the source",
          "other edges of the target",
          "common neighbours",
          "parallel edges");

  private static final int MOST_TRACKED = 16;
  private static final int MOST_FEATURES = 64;
  private static final int NONE = -1;

  private final EdgeGraph graph;
  private final int[] labels;
  private final int[] parts;
  private final List<Integer> tracked;
  private final List<LabelShares> byMember;

  /** An edge with what does not depend on labels. */
  record Edge(EdgeGraph.Ends ends, List<EdgeGraph.Triangle> triangles, float[] plain) {}

  /** The folds of {@code dealt} are its {@link #PARTS}. */
  EdgeRows(EdgeGraph graph, List<DealtLabel> dealt) {
    this.graph = graph;
    labels = new int[graph.size()];
    parts = new int[graph.size()];
    Arrays.fill(labels, NONE);
    for (DealtLabel one : dealt) {
      labels[graph.number(one.id())] = one.label();
      parts[graph.number(one.id())] = one.fold();
    }
    tracked = commonestClasses(dealt);
    byMember = IntStream.range(0, NumberMutants.FOLDS).mapToObj(k -> without(k, NONE)).toList();
  }

  /** The label with its fold in place of its part. */
  static DealtLabel inFold(DealtLabel label) {
    return new DealtLabel(label.id(), label.label(), label.fold() % NumberMutants.FOLDS);
  }

  Edge edge(EdgeGraph.Ends ends) {
    List<EdgeGraph.Triangle> triangles = graph.triangles(ends);
    int ofSource = graph.otherEdges(ends.source(), ends);
    int ofTarget = graph.otherEdges(ends.target(), ends);
    float[] shape = {
      ofSource,
      ofTarget,
      triangles.size(),
      graph.parallel(ends).count(),
      Math.min(ofSource, ofTarget),
      triangles.size() / (Math.min(ofSource, ofTarget) + 1f),
      (float)
          triangles.stream()
              .mapToDouble(one -> 1 / Math.log(graph.edgesOf(one.node()).length))
              .sum()
    };
    float[] source = features(ends.source());
    float[] target = features(ends.target());
    float[] likeness = {
      (float) Vectors.squaredDistance(Vectors.unit(source), Vectors.unit(target))
    };
    return new Edge(ends, triangles, Vectors.joined(List.of(shape, likeness, source, target)));
  }

  /** The row that a member scores. */
  float[] row(Edge edge, int member) {
    return row(edge, byMember.get(member));
  }

  /** A member whose rows do not hold the edge's own label. */
  int blindMember(EdgeGraph.Ends ends) {
    return ends.edge() == EdgeGraph.NEW ? 0 : parts[ends.edge()] % NumberMutants.FOLDS;
  }

  /** The rows from which a member learns, and those of its own fold as it would score them. */
  List<TableRecipe.Example> examples(List<DealtLabel> some, int member) {
    TableRecipe.Example[] examples = new TableRecipe.Example[some.size()];
    for (int part = 0; part < PARTS; part++) {
      LabelShares shares = without(member, part);
      for (int i = 0; i < examples.length; i++) {
        DealtLabel label = some.get(i);
        if (label.fold() == part) {
          float[] row = row(edge(graph.ends(graph.number(label.id()))), shares);
          examples[i] = NumberMutants.example(row, inFold(label));
        }
      }
    }
    return List.of(examples);
  }

  private static float[] row(Edge edge, LabelShares shares) {
    return Vectors.joined(List.of(edge.plain, shares.of(edge.ends, edge.triangles)));
  }

  private LabelShares without(int fold, int part) {
    return new LabelShares(
        graph,
        edge ->
            parts[edge] == part || parts[edge] % NumberMutants.FOLDS == fold ? NONE : labels[edge],
        tracked);
  }

  private float[] features(int node) {
    Nodes nodes = graph.nodes();
    return Vectors.folded(
        nodes.features().get(node).dense(nodes.featureNames().size()), MOST_FEATURES);
  }

  /** Of two classes, the shares of one say all. */
  private static List<Integer> commonestClasses(List<DealtLabel> dealt) {
    Map<Integer, Long> counts =
        dealt.stream()
            .collect(Collectors.groupingBy(DealtLabel::label, TreeMap::new, Collectors.counting()));
    return counts.entrySet().stream()
        .sorted(Comparator.comparing(count -> -count.getValue()))
        .map(Map.Entry::getKey)
        .limit(counts.size() == 2 ? 1 : MOST_TRACKED)
        .toList();
  }
}
