package dev.mutarank.engine.rank;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How good an order is. Each takes, for the inputs in order, whether the model was wrong. */
public final class Measures {
  private Measures() {}

  /** The average share of mistakes found: 0.5 for a random order; NaN with no mistakes. */
  public static double apfd(boolean[] wrong) {
    double places =
        IntStream.range(0, wrong.length).filter(i -> wrong[i]).mapToDouble(i -> i + 1).sum();
    return 1 - places / ((double) found(wrong, wrong.length) * wrong.length) + 0.5 / wrong.length;
  }

  /** The mistakes among the first {@code budget} inputs. */
  public static int found(boolean[] wrong, int budget) {
    return (int) IntStream.range(0, Math.min(budget, wrong.length)).filter(i -> wrong[i]).count();
  }

  /** Whether each line of a queue is a mistake, by the true labels. */
  public static boolean[] mistakes(List<Ranked> queue, Map<String, String> labels) {
    boolean[] wrong = new boolean[queue.size()];
    for (int i = 0; i < wrong.length; i++) {
      wrong[i] = !queue.get(i).predicted().equals(requireNonNull(labels.get(queue.get(i).id())));
    }
    return wrong;
  }
}
