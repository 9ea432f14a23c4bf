package dev.mutarank.engine.task.internal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A task's figures besides accuracy.
 *
 * @param about what they are taken over, in words
 * @param figures by the names that JSON and metrics use
 * @param calibration stated probabilities against how often they came true
 * @param f1ByTag empty unless answers are tags
 */
public record Measures(
    String about,
    Map<String, Double> figures,
    List<Bin> calibration,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, Double> f1ByTag) {
  public static final Measures NONE = new Measures("", Map.of(), List.of());

  public Measures(String about, Map<String, Double> figures, List<Bin> calibration) {
    this(about, figures, calibration, Map.of());
  }

  /** A tenth of the range of probabilities, which holds that {@code share} of the inputs. */
  public record Bin(double stated, double observed, double share) {}

  /** Every figure, under its name as people write it. */
  public Map<String, Double> inWords() {
    Map<String, Double> all = new LinkedHashMap<>();
    figures.forEach((figure, value) -> all.put(inWords(figure), value));
    f1ByTag.forEach((tag, value) -> all.put("F1 of " + tag, value));
    return all;
  }

  /** A figure's name as people write it. */
  public static String inWords(String figure) {
    return switch (figure) {
      case "f1" -> "F1";
      case "rocAuc" -> "ROC AUC";
      case "averagePrecision" -> "average precision";
      case "calibrationError" -> "calibration error";
      case "meanAbsoluteError" -> "mean absolute error";
      case "rootMeanSquaredError" -> "root mean squared error";
      case "microF1" -> "F1 over all tags";
      case "macroF1" -> "mean F1 of a tag";
      case "wrongTags" -> "wrong tags per input";
      default -> figure;
    };
  }
}
