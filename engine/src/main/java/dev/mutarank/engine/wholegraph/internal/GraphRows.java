package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.math3.util.FastMath;

/**
 * Turns whole graphs into rows of numbers: their size and shape, the sums of their nodes' features,
 * and how often they have the commonest colours. No label goes into a row.
 *
 * @param features how many a node has
 * @param colours those that the most graphs have, commonest first
 */
record GraphRows(int features, Palette palette, long[] colours) {
  private static final List<String> SHAPE = List.of("nodes", "links", "links beyond a tree");
  private static final int MOST_SUMS = 64;
  private static final int MOST_COLOURS = 512;
  private static final int FEWEST_GRAPHS_WITH_A_COLOUR = 3;
  private static final int EMBEDDED_COLOURS = 32;
  private static final int COLOURS_FOR_LIVE_MUTANTS = 128;

  /** A graph with what the mutants read of it. */
  record Coloured(SmallGraph graph, float[] row) {}

  static GraphRows of(List<SmallGraph> graphs, int features) {
    Palette palette = Palette.of(graphs, features);
    Long2IntOpenHashMap holders = new Long2IntOpenHashMap();
    graphs.forEach(
        graph -> palette.counts(graph).keySet().forEach((long colour) -> holders.addTo(colour, 1)));
    return new GraphRows(
        features,
        palette,
        holders.long2IntEntrySet().stream()
            .filter(colour -> colour.getIntValue() >= FEWEST_GRAPHS_WITH_A_COLOUR)
            .sorted(
                Comparator.comparingInt(Long2IntMap.Entry::getIntValue)
                    .reversed()
                    .thenComparingLong(Long2IntMap.Entry::getLongKey))
            .limit(MOST_COLOURS)
            .mapToLong(Long2IntMap.Entry::getLongKey)
            .toArray());
  }

  /** The names of the first numbers of a row. Very many features are hashed, and so have none. */
  static List<String> names(List<String> featureNames) {
    return Stream.concat(
            SHAPE.stream(),
            featureNames.stream()
                .filter(any -> featureNames.size() <= MOST_SUMS)
                .map(name -> "sum of " + name))
        .toList();
  }

  Coloured colour(SmallGraph graph) {
    Long2IntMap counts = palette.counts(graph);
    float links = graph.edges().links().count() / 2f;
    float[] shape = {graph.size(), links, links - graph.size() + 1};
    float[] common = Tensor.vector(colours.length, i -> Math.sqrt(counts.get(colours[i]))).data();
    return new Coloured(graph, Vectors.joined(List.of(shape, sums(graph), common)));
  }

  /** Counts are tamed, so that a graph is not unfamiliar just for being large. */
  float[] embed(Coloured graph) {
    float[] head = head(graph, EMBEDDED_COLOURS);
    return Tensor.vector(head.length, i -> FastMath.asinh(head[i])).data();
  }

  float[] forLiveMutants(Coloured graph) {
    return head(graph, COLOURS_FOR_LIVE_MUTANTS);
  }

  private float[] head(Coloured graph, int mostColours) {
    return Arrays.copyOf(graph.row, graph.row.length - Math.max(0, colours.length - mostColours));
  }

  private float[] sums(SmallGraph graph) {
    float[] sums = new float[features];
    for (FeatureRow row : graph.features()) {
      for (int i = 0; i < row.columns().length; i++) {
        sums[row.columns()[i]] += row.values()[i];
      }
    }
    float[] folded = Vectors.folded(sums, MOST_SUMS);
    if (!Arrays.stream(Scores.doubles(folded)).allMatch(Double::isFinite)) {
      throw new BadInputException("the graph's features are too large to add up; scale them down");
    }
    return folded;
  }
}
