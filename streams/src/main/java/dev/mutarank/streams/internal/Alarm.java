package dev.mutarank.streams.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.streams.quality.Quality;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * An alarm that stands now.
 *
 * @param kind {@link #DRIFT} or {@link #ACCURACY_FELL}
 * @param modelVersion empty for inputs that name none
 */
public record Alarm(String kind, String modelVersion, String message) {
  public static final String DRIFT = "drift";
  public static final String ACCURACY_FELL = "accuracy-fell";

  /**
   * Drift is that of the newest windows. Labels come late, so a fall is that of the newest windows
   * that have an accuracy.
   */
  public static List<Alarm> in(List<Quality> windows) {
    List<Quality> judged = windows.stream().filter(window -> window.accuracy() != null).toList();
    return Stream.concat(
            newest(windows).filter(one -> one.drift().equals(Quality.ALARM)).map(Alarm::drift),
            newest(judged).filter(Quality::fell).map(Alarm::fall))
        .toList();
  }

  /** The model in words. */
  public static String name(String modelVersion) {
    return modelVersion.isEmpty()
        ? "the model"
        : "model version " + BadInputException.quote(modelVersion);
  }

  private static Stream<Quality> newest(List<Quality> windows) {
    long start = windows.stream().mapToLong(Quality::from).max().orElse(0);
    return windows.stream().filter(window -> window.from() == start);
  }

  private static Alarm drift(Quality window) {
    return new Alarm(
        DRIFT,
        window.modelVersion(),
        "The inputs of %s have drifted%s"
            .formatted(
                name(window.modelVersion()),
                window.moved().isEmpty() ? "" : ", in " + String.join(", ", window.moved())));
  }

  private static Alarm fall(Quality window) {
    return new Alarm(
        ACCURACY_FELL,
        window.modelVersion(),
        String.format(
            Locale.ROOT,
            "The accuracy of %s fell to %.3f",
            name(window.modelVersion()),
            requireNonNull(window.accuracy()).value()));
  }
}
