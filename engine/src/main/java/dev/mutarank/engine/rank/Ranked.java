package dev.mutarank.engine.rank;

import dev.mutarank.engine.files.CsvOutput;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One line of a labeling queue.
 *
 * @param predicted the model's answer
 */
public record Ranked(String id, float score, String predicted, String reason) {
  /** Highest score first; equal scores by id, as text. */
  public static final Comparator<Ranked> ORDER = (a, b) -> compare(a.score, a.id, b.score, b.id);

  /** {@link #ORDER} for anything with a score and an id. */
  public static int compare(float score, String id, float otherScore, String otherId) {
    int byScore = Float.compare(otherScore, score);
    return byScore != 0 ? byScore : id.compareTo(otherId);
  }

  /** Writes a queue that is already in order as {@code ranked.csv}. */
  public static void write(List<Ranked> queue, Path file) {
    CsvOutput.write(
        file,
        List.of("rank", "id", "score", "predicted", "reason"),
        IntStream.range(0, queue.size()).mapToObj(place -> queue.get(place).cells(place + 1)));
  }

  /** The score keeps every digit, so that scores which look equal are. */
  private List<String> cells(int rank) {
    return List.of(
        String.valueOf(rank),
        id,
        new BigDecimal(Float.toString(score)).toPlainString(),
        predicted,
        reason);
  }
}
