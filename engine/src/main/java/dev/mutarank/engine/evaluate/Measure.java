package dev.mutarank.engine.evaluate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A named measure of an order. The names are the keys of the report's JSON. */
public record Measure(String name, ToDoubleFunction<Ordering> of) {
  public static final String APFD = "apfd";
  public static final String AUROC = "auroc";
  public static final String RAUC = "rauc";
  public static final String CALIBRATION = "calibrationError";
  public static final String LABELS_TO_HALF = "labelsToHalf";

  public static String pfd(int percent) {
    return "pfd" + percent;
  }

  public static String precision(int budget) {
    return "precision" + budget;
  }

  /** Every measure that applies; calibration does only where scores are probabilities. */
  static List<Measure> all(int budget, boolean probabilities) {
    List<Measure> all =
        new ArrayList<>(
            List.of(
                new Measure(APFD, Ordering::apfd),
                new Measure(AUROC, Ordering::auroc),
                new Measure(RAUC, order -> order.rauc(order.size())),
                new Measure(RAUC + budget, order -> order.rauc(budget)),
                new Measure(precision(budget), order -> order.precision(budget)),
                new Measure(LABELS_TO_HALF, Ordering::labelsToHalf)));
    IntStream.of(1, 5, 10, 20, 30, 50)
        .forEach(percent -> all.add(new Measure(pfd(percent), order -> order.pfd(percent))));
    if (probabilities) {
      all.add(new Measure(CALIBRATION, Ordering::calibrationError));
    }
    return all;
  }
}
