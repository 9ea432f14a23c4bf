package dev.mutarank.engine.slices.internal;

import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where a model's mistakes gather.
 *
 * @param searched how many of the inputs the figures are taken from
 * @param basis "scores", or "labels" where nearly all inputs have one
 * @param confusions the commonest pairs of an answer and what it should likely have been
 * @param notSearched columns that no slice can name
 */
public record SliceReport(
    int format,
    long inputs,
    int searched,
    String basis,
    double errorRate,
    List<Found> slices,
    List<Confusion> confusions,
    List<String> notSearched) {
  public static final int FORMAT = 1;
  public static final String SCORES = "scores";
  public static final String LABELS = "labels";
  public static final String CONFIRMED = "confirmed";
  public static final String SUSPECTED = "suspected";
  public static final SliceReport NONE =
      new SliceReport(FORMAT, 0, 0, SCORES, 0, List.of(), List.of(), List.of());

  /**
   * One slice.
   *
   * @param number names it in a lane, and stays while it lasts
   * @param status "confirmed" by random labels, or else "suspected"
   * @param audits how many of those labels are inside it
   * @param auditedErrorRate by those alone; null without any
   * @param trend "new", "growing" or "steady" in the newest window; empty without an earlier one
   */
  public record Found(
      int number,
      String slice,
      long inputs,
      double errorRate,
      double restErrorRate,
      long mistakes,
      String status,
      int audits,
      @Nullable Double auditedErrorRate,
      String trend,
      List<Example> examples) {
    /** Such as "amount > 200: 31% wrong against 5%, about 410 mistakes". */
    public String inWords() {
      return String.format(
          Locale.ROOT,
          "%s: %.0f%% wrong against %.0f%%, about %,d mistakes",
          slice,
          100 * errorRate,
          100 * restErrorRate,
          mistakes);
    }
  }

  public record Example(String id, String predicted, String suggested, String excerpt) {}

  public record Confusion(String predicted, String suggested, long mistakes) {}

  /** Pairs of numbers, or of lists, hardly ever repeat. */
  public SliceReport about(Task task) {
    return task instanceof Classification
        ? this
        : new SliceReport(
            format, inputs, searched, basis, errorRate, slices, List.of(), notSearched);
  }

  public SliceReport without(List<String> columns) {
    return new SliceReport(format, inputs, searched, basis, errorRate, slices, confusions, columns);
  }
}
