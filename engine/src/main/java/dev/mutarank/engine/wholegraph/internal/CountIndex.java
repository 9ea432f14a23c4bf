package dev.mutarank.engine.wholegraph.internal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.List;

/** Compares one graph's counts of fragments with those of many others. */
final class CountIndex {
  /** Per fragment, pairs of a graph and how often that has it. */
  private final Long2ObjectMap<IntArrayList> holders = new Long2ObjectOpenHashMap<>();

  private final int[] totals;

  CountIndex(List<Long2IntMap> graphs) {
    totals = graphs.stream().mapToInt(CountIndex::total).toArray();
    for (int graph = 0; graph < totals.length; graph++) {
      for (Long2IntMap.Entry fragment : graphs.get(graph).long2IntEntrySet()) {
        IntArrayList pairs =
            holders.computeIfAbsent(fragment.getLongKey(), key -> new IntArrayList(2));
        pairs.add(graph);
        pairs.add(fragment.getIntValue());
      }
    }
  }

  /** Per graph, the fragments that both have over those that either has; 1 if neither has any. */
  double[] likeness(Long2IntMap counts) {
    int[] shared = new int[totals.length];
    for (Long2IntMap.Entry fragment : counts.long2IntEntrySet()) {
      IntArrayList pairs = holders.get(fragment.getLongKey());
      for (int i = 0; pairs != null && i < pairs.size(); i += 2) {
        shared[pairs.getInt(i)] += Math.min(fragment.getIntValue(), pairs.getInt(i + 1));
      }
    }
    int own = total(counts);
    double[] likeness = new double[shared.length];
    Arrays.setAll(
        likeness,
        i -> own + totals[i] == 0 ? 1 : (double) shared[i] / (own + totals[i] - shared[i]));
    return likeness;
  }

  private static int total(Long2IntMap counts) {
    return counts.values().intStream().sum();
  }
}
