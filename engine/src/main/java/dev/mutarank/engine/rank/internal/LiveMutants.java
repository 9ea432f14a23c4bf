package dev.mutarank.engine.rank.internal;

import dev.mutarank.engine.rank.Features;
import java.util.ArrayList;
import java.util.List;

/**
 * Trees that guess an input's class from its vector and time.
 *
 * @param classes the model's, then those that only labels have
 * @param hasSupport whether vectors start with the support that live labels nearby give each class
 * @param origin the time from which ages count
 */
record LiveMutants(
    List<String> classes, int width, boolean hasSupport, double origin, List<LiveTree> trees) {

  /**
   * What the labeled inputs that are like an input say of the model's answer.
   *
   * @param found the share of them that has another class
   * @param expected the share of them for which the first ranker expected another class
   * @param against how much more the live labels around it speak for another class than for the
   *     answer
   */
  record Opinion(double found, double expected, double against) {}

  /** False for an input whose vector is missing. */
  boolean canJudge(Features input) {
    return input.vector().length == width;
  }

  List<LiveTree.Leaf> leavesOf(Features input) {
    float age = age(input.time(), origin);
    List<LiveTree.Leaf> leaves = new ArrayList<>(trees.size());
    for (LiveTree tree : trees) {
      leaves.add(tree.leafOf(input.vector(), age));
    }
    return leaves;
  }

  /** An unknown time stays NaN, which trees take as later than any other. */
  static float age(double time, double origin) {
    return (float) Math.max(-Float.MAX_VALUE / 2, time - origin);
  }

  Opinion opinion(List<LiveTree.Leaf> leaves, Features input) {
    int answer = input.answer();
    double found = 0;
    double expected = 0;
    for (LiveTree.Leaf leaf : leaves) {
      for (int i = 0; i < leaf.classes().length; i++) {
        if (leaf.classes()[i] == answer) {
          found += leaf.found()[i];
          expected += leaf.expected()[i];
        }
      }
    }
    double whole = (double) LiveTree.WHOLE * leaves.size();
    return new Opinion(1 - found / whole, 1 - expected / whole, hasSupport ? against(input) : 0);
  }

  private static double against(Features input) {
    double best = 0;
    for (int c = 0; c <= input.probabilities().length; c++) {
      best = c == input.answer() ? best : Math.max(best, input.vector()[c]);
    }
    return best - input.vector()[input.answer()];
  }

  /** Per class, the mutants whose leaf holds more of it than of any other. */
  int[] votes(List<LiveTree.Leaf> leaves) {
    int[] votes = new int[classes.size()];
    for (LiveTree.Leaf leaf : leaves) {
      int best = 0;
      for (int i = 1; i < leaf.found().length; i++) {
        best = leaf.found()[i] > leaf.found()[best] ? i : best;
      }
      votes[leaf.classes()[best]]++;
    }
    return votes;
  }

  boolean isSound(int modelClasses) {
    return classes.size() >= modelClasses
        && (!hasSupport || width > modelClasses)
        && !trees.isEmpty()
        && trees.stream().allMatch(tree -> tree != null && tree.isSound(width, classes.size()));
  }
}
