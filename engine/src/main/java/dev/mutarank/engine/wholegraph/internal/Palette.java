package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Colours a graph's nodes as the Weisfeiler-Lehman test does. A node's first colour is a hash of
 * its features, and each round hashes that with its neighbours' colours. A colour of round r so
 * stands for everything within r edges, such as a chemical group.
 *
 * @param codes the features that are whole numbers, which count as they are
 * @param measures a few others, of which only the side of their mean counts
 * @param means for each of the measures
 */
record Palette(int[] codes, int[] measures, float[] means) {
  private static final int ROUNDS = 3;

  /** With more, hardly two nodes would share a colour. */
  private static final int MOST_MEASURES = 3;

  private static final int LARGEST_CODE = 200;

  static Palette of(List<SmallGraph> graphs, int features) {
    List<FeatureRow> rows = graphs.stream().flatMap(graph -> graph.features().stream()).toList();
    BitSet measured = new BitSet();
    double[] sums = new double[features];
    for (FeatureRow row : rows) {
      for (int i = 0; i < row.columns().length; i++) {
        float value = row.values()[i];
        sums[row.columns()[i]] += value;
        if (value % 1 != 0 || Math.abs(value) > LARGEST_CODE) {
          measured.set(row.columns()[i]);
        }
      }
    }
    int[] measures = measured.stream().limit(MOST_MEASURES).toArray();
    return new Palette(
        IntStream.range(0, features).filter(column -> !measured.get(column)).toArray(),
        measures,
        Tensor.vector(measures.length, i -> sums[measures[i]] / rows.size()).data());
  }

  /** How many nodes have each colour, over all rounds. */
  Long2IntMap counts(SmallGraph graph) {
    Long2IntOpenHashMap counts = new Long2IntOpenHashMap();
    rounds(graph.features(), graph.edges().links()).stream()
        .flatMapToLong(Arrays::stream)
        .forEach(colour -> counts.addTo(colour, 1));
    return counts;
  }

  /** Each node's colour in each round. */
  List<long[]> rounds(List<FeatureRow> features, Edges links) {
    return Stream.iterate(
            features.stream().mapToLong(this::firstColour).toArray(),
            colours -> refined(colours, links))
        .limit(ROUNDS + 1)
        .toList();
  }

  private long firstColour(FeatureRow row) {
    Signature colour = new Signature();
    for (int i = 0; i < row.columns().length; i++) {
      if (Arrays.binarySearch(codes, row.columns()[i]) >= 0) {
        colour.add(row.columns()[i]).add(Math.round(row.values()[i]));
      }
    }
    IntStream.range(0, measures.length)
        .forEach(i -> colour.add(row.value(measures[i]) > means[i] ? -1 : -2));
    return colour.value();
  }

  private static long[] refined(long[] colours, Edges links) {
    return IntStream.range(0, colours.length)
        .mapToLong(
            node ->
                new Signature()
                    .add(colours[node])
                    .add(
                        Arrays.stream(links.sources(node)).mapToLong(other -> colours[other]).sum())
                    .value())
        .toArray();
  }
}
