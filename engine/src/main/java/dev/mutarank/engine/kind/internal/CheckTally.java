package dev.mutarank.engine.kind.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** The comparison behind {@code --check}: our run of a model against the user's own. */
public final class CheckTally {
  /** Leaves room for a GPU's arithmetic and for rounding to three decimals. */
  private static final double TOLERANCE = 1e-3;

  private final Path file;
  private final double mayDiffer;
  private final String advice;
  private int compared;
  private int different;
  private double worst;
  private String worstId = "";

  /** A share of {@code mayDiffer} is allowed to. {@code advice} says what to check if more do. */
  public CheckTally(Path file, double mayDiffer, String advice) {
    this.file = file;
    this.mayDiffer = mayDiffer;
    this.advice = advice;
  }

  /** Compares one input, given how far each class's two probabilities are apart. */
  public void add(String id, DoubleStream gaps) {
    double difference = gaps.map(Math::abs).max().orElseThrow();
    compared++;
    different += difference <= TOLERANCE ? 0 : 1;
    if (Double.compare(difference, worst) > 0) {
      worst = difference;
      worstId = id;
    }
  }

  /** Returns the largest difference, or throws if nothing was compared or too much differs. */
  public double conclude(Progress progress) {
    if (compared == 0) {
      throw new BadInputException(
          file
              + " names none of these rows; give probabilities for some of them, or pass it to 'rank --check' with its own rows");
    }
    if (different > mayDiffer * compared) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "our probabilities differ from %s on %,d of %,d inputs, by up to %.3f at %s; check %s",
              file,
              different,
              compared,
              worst,
              BadInputException.quote(worstId),
              advice));
    }
    progress.note(
        String.format(
            Locale.ROOT,
            "Check passed: %,d of %,d inputs match %s; the largest difference is %.1e",
            compared - different,
            compared,
            file,
            worst));
    return worst;
  }
}
