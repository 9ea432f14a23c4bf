package dev.mutarank.engine.kind;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.Numbers;
import java.util.Arrays;
import java.util.List;

/**
 * How probabilities become the model's answer: the class {@code favoured} from {@code threshold}
 * on, and else the likeliest other one.
 */
public record Decision(int favoured, double threshold) {
  /** The likeliest class wins. */
  public static final Decision TOP = new Decision(-1, 0);

  /**
   * A logarithm in single precision must not turn a probability of just the threshold into less.
   */
  private static final double SLACK = 1e-6;

  /** Reads {@code P} for the second of two classes, or {@code CLASS=P}. */
  public static Decision parse(String text, List<String> classes) {
    int split = text.lastIndexOf('=');
    int favoured =
        split >= 0
            ? classes.indexOf(Numbers.wholeForm(text.substring(0, split).strip()))
            : classes.size() == 2 ? 1 : -1;
    double threshold = Numbers.parse(text.substring(split + 1).strip());
    if (favoured < 0 || !(threshold > 0 && threshold < 1)) {
      throw new BadInputException(
          "--threshold is %s; write CLASS=P, with P between 0 and 1 and one of the classes %s"
              .formatted(BadInputException.quote(text), String.join(", ", classes)));
    }
    return new Decision(favoured, threshold);
  }

  /** The answer to the {@code count} log-probabilities from {@code start}. */
  public int of(float[] logProbabilities, int start, int count) {
    if (favoured < 0) {
      return Outcome.largest(logProbabilities, start, count);
    }
    float[] others = Arrays.copyOfRange(logProbabilities, start, start + count);
    others[favoured] = Float.NEGATIVE_INFINITY;
    return Math.exp(logProbabilities[start + favoured]) >= threshold * (1 - SLACK)
        ? favoured
        : Outcome.largest(others, 0, count);
  }
}
