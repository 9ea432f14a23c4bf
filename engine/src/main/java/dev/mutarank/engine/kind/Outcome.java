package dev.mutarank.engine.kind;

import java.util.Arrays;

/**
 * What one group gave for one input.
 *
 * @param votes the class that each mutant predicts
 * @param values [mutants or signals, classes], as the group's {@link Group.Role} says
 */
public record Outcome(String group, int[] votes, float[] values) {
  private static final float NEGLIGIBLE_LOG = -50;

  /** Keeps what the group's role needs of per-class scores of shape [size, classes]. */
  public static Outcome of(Group group, float[] scores) {
    int classes = scores.length / group.size();
    int[] votes = new int[group.hasMutants() ? group.size() : 0];
    Arrays.setAll(
        votes,
        mutant ->
            group.role() == Group.Role.RELATIONS
                ? (scores[mutant] > 0 ? 1 : 0)
                : largest(scores, mutant * classes, classes));
    return new Outcome(
        group.name(), votes, group.role() == Group.Role.MUTANTS ? new float[0] : scores);
  }

  /**
   * As {@link #of}, but the model, and mutants that are copies of it, answer by {@code decision}.
   * Cross-fitted mutants guess the truth, and keep their top class.
   */
  public static Outcome decided(Group group, float[] scores, Decision decision) {
    if (group.role() != Group.Role.MODEL && group.role() != Group.Role.MUTANTS) {
      return of(group, scores);
    }
    int classes = scores.length / group.size();
    int[] votes = new int[group.size()];
    Arrays.setAll(votes, mutant -> decision.of(scores, mutant * classes, classes));
    return new Outcome(
        group.name(), votes, group.role() == Group.Role.MODEL ? scores : new float[0]);
  }

  /**
   * Stands in for a group that a first pass spared. The verdicts topic has one outcome per group,
   * so every vote is the model's answer and every value is 0. {@link #isNotRun} tells it again.
   */
  public static Outcome notRun(Group group, Outcome model) {
    int[] votes = new int[group.hasMutants() ? group.size() : 0];
    Arrays.fill(votes, model.answer());
    return new Outcome(group.name(), votes, new float[group.valueCount(model.values.length)]);
  }

  /** Whether this outcome of cross-fitted mutants is {@link #notRun}: no real one is all zeros. */
  public boolean isNotRun() {
    for (float value : values) {
      if (value != 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether this outcome of the model stands for an answer that is no class: it leaves no
   * probability for any.
   */
  public boolean isNoClass() {
    return votes.length > 0 && values[largest(values, 0, values.length)] < NEGLIGIBLE_LOG;
  }

  /** The answer, if this is the model's outcome. */
  public int answer() {
    return votes.length > 0 ? votes[0] : largest(values, 0, values.length);
  }

  /**
   * The place of the largest of {@code count} scores from {@code start}; the first among equals.
   */
  public static int largest(float[] scores, int start, int count) {
    int best = 0;
    for (int i = 1; i < count; i++) {
      best = scores[start + i] > scores[start + best] ? i : best;
    }
    return best;
  }
}
