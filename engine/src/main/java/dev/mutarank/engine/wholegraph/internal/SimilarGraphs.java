package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.table.internal.NumberMutants;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Cross-fitted kernel regressions, in which labeled graphs vote by the share of fragments that they
 * have in common with an input. Unlike the trees, they can use a fragment that only two graphs
 * have.
 */
final class SimilarGraphs {
  static final Group GROUP =
      new Group("similar", Group.Role.CROSS_FITTED, Group.MODEL_FAMILY, NumberMutants.FOLDS);

  /** Training holds the likeness of every two voters, and visits it for each class. */
  private static final int MOST_VOTERS = 4_000;

  private static final double MOST_WORK = 64e6;

  /** The voters' fragments stay in memory. */
  private static final int MOST_NODES = 200_000;

  private static final float RIDGE = 0.3f;
  private static final int SWEEPS = 20;

  /** Turns a share of the vote into a logit. The pool fits the final scale. */
  private static final double SHARPNESS = 3;

  /** The part of two graphs' likeness that is in their rings. Colours and pairs share the rest. */
  private static final double RINGS = 0.2;

  private final CountIndex colours;
  private final CountIndex pairs;
  private final CountIndex rings;

  /** The ids of the voters, and their weights of shape [members, classes, voters]. */
  record Votes(List<String> ids, float[][][] weights) {}

  SimilarGraphs(List<Fragments> voters) {
    colours = new CountIndex(voters.stream().map(Fragments::colours).toList());
    pairs = new CountIndex(voters.stream().map(Fragments::pairs).toList());
    rings = new CountIndex(voters.stream().map(Fragments::rings).toList());
  }

  /** {@code shuffled} are the labels in random order. */
  static Votes train(
      List<DealtLabel> shuffled,
      Function<String, SmallGraph> graphOf,
      Palette palette,
      int classes) {
    double size =
        shuffled.stream()
            .map(DealtLabel::id)
            .map(graphOf)
            .mapToInt(SmallGraph::size)
            .average()
            .orElseThrow();
    double most =
        Math.min(Math.min(MOST_VOTERS, MOST_NODES / size), Math.sqrt(MOST_WORK / classes));
    List<DealtLabel> voters = shuffled.stream().limit((long) most).toList();
    List<String> ids = voters.stream().map(DealtLabel::id).toList();
    List<Fragments> fragments =
        ids.stream().map(id -> Fragments.of(graphOf.apply(id), palette)).toList();
    List<float[]> likeness =
        fragments.stream().map(new SimilarGraphs(fragments)::likeness).toList();
    float[][][] weights = new float[NumberMutants.FOLDS][classes][];
    for (int member = 0; member < weights.length; member++) {
      for (int label = 0; label < classes; label++) {
        weights[member][label] = solve(likeness, voters, member, label);
      }
    }
    return new Votes(ids, weights);
  }

  /** Log-probabilities of shape [members, classes]. */
  float[] scores(Fragments graph, Votes votes) {
    float[] likeness = likeness(graph);
    return Vectors.joined(
        Arrays.stream(votes.weights)
            .map(
                member ->
                    Arrays.stream(member)
                        .mapToDouble(label -> SHARPNESS * dot(label, likeness))
                        .toArray())
            .map(Scores::logSoftmax)
            .toList());
  }

  private float[] likeness(Fragments graph) {
    double[] byColours = colours.likeness(graph.colours());
    double[] byPairs = pairs.likeness(graph.pairs());
    double[] byRings = rings.likeness(graph.rings());
    return Tensor.vector(
            byRings.length, i -> (1 - RINGS) * (byColours[i] + byPairs[i]) / 2 + RINGS * byRings[i])
        .data();
  }

  /** Ridge regression on one class by Gauss-Seidel sweeps. The member's own fold keeps weight 0. */
  private static float[] solve(
      List<float[]> likeness, List<DealtLabel> voters, int member, int label) {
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
}
