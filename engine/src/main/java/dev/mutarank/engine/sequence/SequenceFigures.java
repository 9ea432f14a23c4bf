package dev.mutarank.engine.sequence;

import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.picture.Figures;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.tensor.Tensor;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** Draws a sequence, and a network's coverage of it. */
final class SequenceFigures {
  private SequenceFigures() {}

  /** Lines for a few values a step, and else a row of grey cells per step. */
  static View.Figure of(Tensor sequence) {
    int steps = sequence.shape()[0];
    Picture values = new Picture(1, steps, sequence.shape()[1], sequence.data());
    DoubleSummaryStatistics range = values.range();
    String span = String.format(Locale.ROOT, "%.3g to %.3g", range.getMin(), range.getMax());
    return values.width() <= Figures.MOST_LINES
        ? Figures.of(
            steps + " steps from left to right, with values from " + span,
            Figures.plot(sequence.transpose().rows(), range.getMin(), range.getMax()))
        : Figures.of(
            steps + " steps from top to bottom; black to white is " + span, values.stretched());
  }

  static View.Figure of(Coverage coverage) {
    return Figures.of(
        "Active neurons per step, from 0 to 100%%; %d%% on average"
            .formatted(Math.round(100 * coverage.mean())),
        Figures.plot(List.of(coverage.perStep()), 0, 1));
  }
}
