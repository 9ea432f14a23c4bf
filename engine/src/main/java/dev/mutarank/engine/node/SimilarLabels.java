package dev.mutarank.engine.node;

import dev.mutarank.engine.graph.FeatureRow;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import it.unimi.dsi.fastutil.ints.IntPriorityQueue;
import java.util.List;

/** The votes of the labeled nodes whose features are most like a node's, never counting its own. */
final class SimilarLabels {
  private static final int VOTERS = 20;
  private static final double VOTE_SCALE = 5;

  private final int[] labels;
  private final int classes;

  /** Per column, the voters that have it, with their values at unit length. */
  private final Int2ObjectMap<Postings> byColumn = new Int2ObjectOpenHashMap<>();

  private record Postings(IntArrayList members, FloatArrayList values) {
    void addTo(float[] sums, float factor) {
      int[] places = members.elements();
      float[] weights = values.elements();
      if (members.size() == sums.length) {
        // Without the lookup, the compiler takes several voters at once.
        for (int i = 0; i < sums.length; i++) {
          sums[i] += factor * weights[i];
        }
      } else {
        for (int i = 0; i < members.size(); i++) {
          sums[places[i]] += factor * weights[i];
        }
      }
    }
  }

  /** Takes each voter's features and class. */
  SimilarLabels(List<FeatureRow> voters, int[] labels, int classes) {
    this.labels = labels;
    this.classes = classes;
    for (int member = 0; member < labels.length; member++) {
      FeatureRow row = voters.get(member);
      float length = length(row);
      for (int i = 0; i < row.columns().length; i++) {
        Postings postings =
            byColumn.computeIfAbsent(
                row.columns()[i], column -> new Postings(new IntArrayList(), new FloatArrayList()));
        postings.members().add(member);
        postings.values().add(row.values()[i] / length);
      }
    }
  }

  /** One signal per class. {@code self} is the node's own place among the voters, or -1. */
  float[] of(FeatureRow row, int self) {
    float[] cosines = cosines(row);
    IntPriorityQueue nearest =
        new IntHeapPriorityQueue(
            (a, b) ->
                cosines[a] != cosines[b]
                    ? Float.compare(cosines[a], cosines[b])
                    : Integer.compare(b, a));
    for (int member = 0; member < labels.length; member++) {
      if (member != self
          && cosines[member] > (nearest.size() < VOTERS ? 0 : cosines[nearest.firstInt()])) {
        nearest.enqueue(member);
        if (nearest.size() > VOTERS) {
          nearest.dequeueInt();
        }
      }
    }
    float[] votes = new float[classes];
    while (!nearest.isEmpty()) {
      int member = nearest.dequeueInt();
      votes[labels[member]] += cosines[member];
    }
    for (int c = 0; c < classes; c++) {
      votes[c] = (float) Math.log1p(VOTE_SCALE * votes[c]);
    }
    return votes;
  }

  private float[] cosines(FeatureRow row) {
    float[] cosines = new float[labels.length];
    float length = length(row);
    for (int i = 0; i < row.columns().length; i++) {
      Postings postings = byColumn.get(row.columns()[i]);
      if (postings != null) {
        postings.addTo(cosines, row.values()[i] / length);
      }
    }
    return cosines;
  }

  private static float length(FeatureRow row) {
    double squares = 0;
    for (float value : row.values()) {
      squares += value * value;
    }
    return (float) Math.max(Math.sqrt(squares), Float.MIN_NORMAL);
  }
}
