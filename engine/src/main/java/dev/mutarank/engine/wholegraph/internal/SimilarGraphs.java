package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.table.internal.NumberMutants;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Cross-fitted kernel regressions, in which labeled graphs vote by the share of colours that they
 * have in common with an input. Unlike the trees, they can use a colour that only two graphs have.
 */
final class SimilarGraphs {
  static final Group GROUP =
      new Group("similar", Group.Role.CROSS_FITTED, Group.MODEL_FAMILY, NumberMutants.FOLDS);

  /** Training holds the likeness of every two voters, and visits it for each class. */
  private static final int MOST_VOTERS = 4_000;

  private static final double MOST_WORK = 64e6;
  private static final float RIDGE = 0.3f;
  private static final int SWEEPS = 20;

  /** Turns a share of the vote into a logit. The pool fits the final scale. */
  private static final double SHARPNESS = 3;

  /** Per colour, pairs of a voter and how many of its nodes have it. */
  private final Long2ObjectMap<IntArrayList> holders = new Long2ObjectOpenHashMap<>();

  private final int[] totals;

  /** The ids of the voters, and their weights of shape [members, classes, voters]. */
  record Votes(List<String> ids, float[][][] weights) {}

  SimilarGraphs(List<Long2IntMap> voters) {
    totals = voters.stream().mapToInt(SimilarGraphs::total).toArray();
    for (int voter = 0; voter < totals.length; voter++) {
      for (Long2IntMap.Entry colour : voters.get(voter).long2IntEntrySet()) {
        IntArrayList pairs = holders.computeIfAbsent(colour.getLongKey(), key -> new IntArrayList());
        pairs.add(voter);
        pairs.add(colour.getIntValue());
      }
    }
  }

  /** {@code shuffled} are the labels in random order. */
  static Votes train(List<DealtLabel> shuffled, Function<String, Long2IntMap> countsOf, int classes) {
    List<DealtLabel> voters =
        shuffled.stream().limit((long) Math.min(MOST_VOTERS, Math.sqrt(MOST_WORK / classes))).toList();
    List<String> ids = voters.stream().map(DealtLabel::id).toList();
    List<Long2IntMap> counts = ids.stream().map(countsOf).toList();
    List<float[]> likeness = counts.stream().map(new SimilarGraphs(counts)::likeness).toList();
    float[][][] weights = new float[NumberMutants.FOLDS][classes][];
    for (int member = 0; member < weights.length; member++) {
      for (int label = 0; label < classes; label++) {
        weights[member][label] = solve(likeness, voters, member, label);
      }
    }
    return new Votes(ids, weights);
  }

  /** Log-probabilities of shape [members, classes]. */
  float[] scores(Long2IntMap counts, Votes votes) {
    float[] likeness = likeness(counts);
    return Vectors.joined(
        Arrays.stream(votes.weights)
            .map(member -> Arrays.stream(member).mapToDouble(label -> SHARPNESS * dot(label, likeness)).toArray())
            .map(Scores::logSoftmax)
            .toList());
  }

  /** Per voter, the colours that both have over those that either has. */
  private float[] likeness(Long2IntMap counts) {
    int[] shared = new int[totals.length];
    for (Long2IntMap.Entry colour : counts.long2IntEntrySet()) {
      IntArrayList pairs = holders.get(colour.getLongKey());
      for (int i = 0; pairs != null && i < pairs.size(); i += 2) {
        shared[pairs.getInt(i)] += Math.min(colour.getIntValue(), pairs.getInt(i + 1));
      }
    }
    int own = total(counts);
    return Tensor.vector(shared.length, i -> (double) shared[i] / (own + totals[i] - shared[i])).data();
  }

  /** Ridge regression on one class by Gauss-Seidel sweeps. The member's own fold keeps weight 0. */
  private static float[] solve(List<float[]> likeness, List<DealtLabel> voters, int member, int label) {
    float[] weights = new float[voters.size()];
    for (int step = 0; step < SWEEPS * weights.length; step++) {
      int i = step % weights.length;
      if (voters.get(i).fold() != member) {
        float target = voters.get(i).label() == label ? 1 : 0;
        weights[i] += (target - dot(weights, likeness.get(i)) - RIDGE * weights[i]) / (1 + RIDGE);
      }
    }
    return weights;
  }

  private static float dot(float[] a, float[] b) {
    float sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  private static int total(Long2IntMap counts) {
    return counts.values().intStream().sum();
  }
}
