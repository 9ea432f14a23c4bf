package dev.mutarank.engine.rank;

import dev.mutarank.engine.files.CsvOutput;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One line of a labeling queue.
 *
 * @param predicted the model's answer
 * @param expectedCost 0 unless mistakes have costs
 * @param unfamiliar whether it is in that {@link Lane}
 */
public record Ranked(
    String id,
    float score,
    String predicted,
    String reason,
    float expectedCost,
    boolean unfamiliar) {
  /** Highest expected cost or score first; equal scores by id, as text. */
  public static final Comparator<Ranked> ORDER =
      (a, b) -> compare(a.worth(), a.id, b.worth(), b.id);

  public Ranked(String id, float score, String predicted, String reason) {
    this(id, score, predicted, reason, 0);
  }

  public Ranked(String id, float score, String predicted, String reason, float expectedCost) {
    this(id, score, predicted, reason, expectedCost, false);
  }

  /** The same line with another reason. */
  public Ranked because(String other) {
    return new Ranked(id, score, predicted, other, expectedCost, unfamiliar);
  }

  /** What orders the queue. */
  public float worth() {
    return expectedCost > 0 ? expectedCost : score;
  }

  /** {@link #ORDER} for anything with a score and an id. */
  public static int compare(float score, String id, float otherScore, String otherId) {
    int byScore = Float.compare(otherScore, score);
    return byScore != 0 ? byScore : id.compareTo(otherId);
  }

  /** Writes a queue that is already in order as {@code ranked.csv}. */
  public static void write(List<Ranked> queue, Path file) {
    write(
        queue,
        queue.stream().anyMatch(line -> line.expectedCost > 0) ? "expected_cost" : "",
        place -> queue.get(place).expectedCost,
        file);
  }

  /** As above, with a last column of that name, unless it is empty. */
  public static void write(
      List<Ranked> queue, String column, IntToDoubleFunction value, Path file) {
    List<String> header = List.of("rank", "id", "score", "predicted", "reason", column);
    int columns = header.size() - (column.isEmpty() ? 1 : 0);
    CsvOutput.write(
        file,
        header.subList(0, columns),
        IntStream.range(0, queue.size())
            .mapToObj(
                place ->
                    queue
                        .get(place)
                        .cells(place + 1, (float) value.applyAsDouble(place))
                        .subList(0, columns)));
  }

  /** The score keeps every digit, so that scores which look equal are. */
  private List<String> cells(int rank, float last) {
    return List.of(
        String.valueOf(rank),
        id,
        new BigDecimal(Float.toString(score)).toPlainString(),
        predicted,
        reason,
        new BigDecimal(Float.toString(last)).toPlainString());
  }
}
