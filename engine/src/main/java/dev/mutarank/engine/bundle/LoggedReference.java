package dev.mutarank.engine.bundle;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.Trained;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Two files may both number their rows from 0, so predictions with a reference row's id may be
 * about another row.
 */
final class LoggedReference {
  private static final int FEWEST_TO_TELL = 30;
  private static final double CLEAR_Z = 3;

  private LoggedReference() {}

  /** False where the predictions favour the labels no more than they would by chance. */
  static boolean isAboutThese(Map<String, Prediction> logged, Trained trained, Progress progress) {
    int classes = trained.kind().layout().classes().size();
    List<Trained.Reference> shared =
        trained.reference().stream()
            .filter(label -> logged.containsKey(label.input().id()))
            .toList();
    double[] shares = new double[classes];
    shared.forEach(label -> shares[label.label()] += 1.0 / shared.size());
    double lead = 0;
    double variance = 0;
    for (Trained.Reference label : shared) {
      IntToDoubleFunction support = supportOf(requireNonNull(logged.get(label.input().id())));
      double mean =
          IntStream.range(0, classes).mapToDouble(c -> shares[c] * support.applyAsDouble(c)).sum();
      lead += support.applyAsDouble(label.label()) - mean;
      variance +=
          IntStream.range(0, classes)
              .mapToDouble(c -> shares[c] * Math.pow(support.applyAsDouble(c) - mean, 2))
              .sum();
    }
    boolean related = shared.size() < FEWEST_TO_TELL || lead >= CLEAR_Z * Math.sqrt(variance);
    if (!related) {
      progress.warn(
          "passing over the predictions for now: they fit the labels with their ids no better than chance, so they seem to be about other rows");
    } else if (!shared.isEmpty()) {
      progress.note(
          String.format(
              Locale.ROOT, "Using the logged predictions of %,d labeled inputs", shared.size()));
    }
    return related;
  }

  private static IntToDoubleFunction supportOf(Prediction prediction) {
    return c -> prediction.probabilities()[c] + (c == prediction.answer() ? 1 : 0);
  }
}
