package dev.mutarank.engine.select;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Sampling for retraining: likely mistakes, drawn by their scores and spread over the confusions,
 * since the very top of a queue repeats one lesson.
 */
final class Spread {
  private Spread() {}

  /** A systematic draw along the inputs, lined up by rival, answer and score. */
  static List<Pick> pick(Candidates candidates, int budget, SplittableRandom random) {
    List<Integer> line =
        candidates.by(i -> candidates.scores()[i]).stream()
            .sorted(
                Comparator.comparing((Integer i) -> candidates.features().get(i).rival())
                    .thenComparing(i -> candidates.features().get(i).answer()))
            .toList();
    double step = Arrays.stream(candidates.scores()).sum() / budget;
    double next = step * random.nextDouble();
    double passed = 0;
    Set<Integer> picked = new HashSet<>();
    for (int input : line) {
      passed += candidates.scores()[input];
      if (passed > next && picked.size() < budget) {
        picked.add(input);
        next += step;
      }
    }
    return Pick.head(
        candidates.by(i -> candidates.scores()[i] + (picked.contains(i) ? 2 : 0)), budget);
  }
}
