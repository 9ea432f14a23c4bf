package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.gnn.internal.PooledNetwork;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Small changes of a graph, on which the user's own model is run again. */
record InputMutants(PooledNetwork model, long seed) {
  private static final int OF_EACH_SORT = 2;
  private static final List<Float> FACTORS = List.of(0.9f, 1.1f);

  static final Group STRUCTURE =
      new Group("structure", Group.Role.MUTANTS, "structure", 2 * OF_EACH_SORT);
  static final Group FEATURES =
      new Group("features", Group.Role.MUTANTS, "feature", FACTORS.size());

  /** A number that only graphs with the same nodes and edges, in the same order, share. */
  static long fingerprint(SmallGraph graph) {
    Signature signature = new Signature();
    for (FeatureRow row : graph.features()) {
      signature.add(-1);
      for (int i = 0; i < row.columns().length; i++) {
        signature.add(row.columns()[i]).add(Float.floatToIntBits(row.values()[i]));
      }
    }
    graph.edges().forEach((from, to) -> signature.add(from).add(to));
    return signature.value();
  }

  /** Drops a link or a node. The draw depends on the graph alone. */
  List<float[]> structure(List<SmallGraph> graphs, Compute compute) {
    return run(
        graphs,
        graph -> {
          SplittableRandom random = Seeds.stream(seed, "structure/" + fingerprint(graph));
          return IntStream.range(0, STRUCTURE.size())
              .mapToObj(
                  i -> i < OF_EACH_SORT ? withoutLink(graph, random) : withoutNode(graph, random))
              .toList();
        },
        compute);
  }

  /** Scales every feature a little. */
  List<float[]> features(List<SmallGraph> graphs, Compute compute) {
    return run(
        graphs, graph -> FACTORS.stream().map(factor -> scaled(graph, factor)).toList(), compute);
  }

  private List<float[]> run(
      List<SmallGraph> graphs, Function<SmallGraph, List<SmallGraph>> mutate, Compute compute) {
    List<SmallGraph> mutants = graphs.stream().map(mutate).flatMap(List::stream).toList();
    return Batches.of(
            model.run(mutants, compute), Math.max(1, mutants.size() / Math.max(1, graphs.size())))
        .stream()
        .map(Vectors::joined)
        .toList();
  }

  /** The two nodes lose their edges in both directions. A graph without links stays as it is. */
  static SmallGraph withoutLink(SmallGraph graph, SplittableRandom random) {
    List<Set<Integer>> pairs = new ArrayList<>();
    graph.edges().links().forEach((from, to) -> pairs.add(Set.of(from, to)));
    Set<Integer> dropped = pairs.isEmpty() ? Set.of() : pairs.get(random.nextInt(pairs.size()));
    return new SmallGraph(
        graph.features(),
        keeping(
            graph,
            graph.size(),
            (from, to) -> from.equals(to) || !dropped.contains(from) || !dropped.contains(to),
            node -> node));
  }

  /** A graph of one node stays as it is. */
  static SmallGraph withoutNode(SmallGraph graph, SplittableRandom random) {
    if (graph.size() == 1) {
      return graph;
    }
    int dropped = random.nextInt(graph.size());
    List<FeatureRow> features = new ArrayList<>(graph.features());
    features.remove(dropped);
    return new SmallGraph(
        features,
        keeping(
            graph,
            features.size(),
            (from, to) -> from != dropped && to != dropped,
            node -> node > dropped ? node - 1 : node));
  }

  private static Edges keeping(
      SmallGraph graph, int nodes, BiPredicate<Integer, Integer> kept, IntUnaryOperator renumber) {
    return Edges.collect(
        nodes,
        visitor ->
            graph
                .edges()
                .forEach(
                    (from, to) -> {
                      if (kept.test(from, to)) {
                        visitor.edge(renumber.applyAsInt(from), renumber.applyAsInt(to));
                      }
                    }));
  }

  private static SmallGraph scaled(SmallGraph graph, float factor) {
    return new SmallGraph(
        graph.features().stream()
            .map(
                row ->
                    new FeatureRow(
                        row.columns(),
                        Tensor.vector(row.values().length, i -> factor * row.values()[i]).data()))
            .toList(),
        graph.edges());
  }
}
