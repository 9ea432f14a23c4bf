package dev.mutarank.engine.kind;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.Numbers;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * What production logged for an input.
 *
 * @param answer the class that it acted on, or -1 where only probabilities were logged
 * @param probabilities per class; all equal where only the class was logged
 */
public record Prediction(int answer, float[] probabilities) {
  /** The field of an input's data that holds it. */
  public static final String FIELD = "prediction";

  /** Leaves room for rounding to two decimals. */
  private static final double SUM_TOLERANCE = 0.02;

  private static final double SMALLEST = 1e-30;

  /**
   * Reads a class, a list of probabilities, an object of them by class, or an object with {@code
   * class} and {@code score} or {@code probabilities}. Any repair is told to {@code repaired}.
   *
   * @throws BadInputException if it is none of these
   */
  public static Prediction parse(JsonNode logged, List<String> classes, Consumer<String> repaired) {
    if (logged.isValueNode()) {
      boolean fraction =
          classes.size() == 2
              && logged.isFloatingPointNumber()
              && !classes.contains(Numbers.wholeForm(logged.asText()));
      return fraction
          ? new Prediction(-1, ofScore(1, logged.asDouble(), 2).probabilities())
          : ofClass(classOf(logged.asText(), classes), classes.size());
    }
    if (logged.isArray() || classes.stream().allMatch(logged::has)) {
      return of(-1, numbers(logged, classes), repaired);
    }
    int answer = logged.hasNonNull("class") ? classOf(logged.get("class").asText(), classes) : -1;
    if (logged.hasNonNull("probabilities")) {
      return of(answer, numbers(logged.get("probabilities"), classes), repaired);
    }
    if (answer < 0) {
      throw new BadInputException(
          "the prediction has no \"class\" and no probability for each of "
              + String.join(", ", classes)
              + "; add them");
    }
    return logged.hasNonNull("score")
        ? ofScore(answer, number(logged.get("score")), classes.size())
        : ofClass(answer, classes.size());
  }

  /** Checks full probabilities, and scales them to a sum of one. */
  public static Prediction of(int answer, double[] given, Consumer<String> repaired) {
    double[] values = given;
    if (values.length == 2 && values[0] == -values[1] && values[1] > 0 && values[1] <= 1) {
      repaired.accept(
          "the probabilities are (-p, p), as some ONNX runtimes give them; reading them as (1 - p, p)");
      values = new double[] {1 - values[1], values[1]};
    }
    double sum = Arrays.stream(values).sum();
    if (!(sum > 0 && Double.isFinite(sum)) || Arrays.stream(values).anyMatch(value -> value < 0)) {
      throw new BadInputException(
          "the probabilities %s are %s; log what predict_proba or a softmax gives"
              .formatted(
                  quote(Arrays.toString(given)),
                  Double.isNaN(sum) ? "NaN or no numbers" : "negative, infinite or all zero"));
    }
    if (Math.abs(sum - 1) > SUM_TOLERANCE) {
      repaired.accept("the probabilities do not sum to 1; scaling them so that they do");
    }
    float[] shares = new float[values.length];
    for (int c = 0; c < shares.length; c++) {
      shares[c] = (float) (values[c] / sum);
    }
    return new Prediction(answer, shares);
  }

  /** The answer's own probability; the other classes share the rest evenly. */
  public static Prediction ofScore(int answer, double score, int classes) {
    if (!(score >= 0 && score <= 1)) {
      throw new BadInputException("the score is " + score + "; log a probability from 0 to 1");
    }
    float[] shares = new float[classes];
    Arrays.fill(shares, (float) ((1 - score) / (classes - 1)));
    shares[answer] = (float) score;
    return new Prediction(answer, shares);
  }

  public static Prediction ofClass(int answer, int classes) {
    float[] shares = new float[classes];
    Arrays.fill(shares, 1f / classes);
    return new Prediction(answer, shares);
  }

  public static int classOf(String text, List<String> classes) {
    int answer = classes.indexOf(Numbers.wholeForm(text.strip()));
    if (answer < 0) {
      throw new BadInputException(
          "the predicted class %s is none of %s; correct it, or prepare with --classes"
              .formatted(quote(text), quote(String.join(", ", classes))));
    }
    return answer;
  }

  /** The input with this prediction in its data, in place of any other. */
  public Input attachTo(Input input, List<String> classes) {
    ObjectNode data = Json.object(input.data(), "the input");
    ObjectNode logged = data.putObject(FIELD);
    if (answer >= 0) {
      logged.put("class", classes.get(answer));
    }
    ObjectNode byClass = logged.putObject("probabilities");
    for (int c = 0; c < probabilities.length; c++) {
      byClass.put(classes.get(c), probabilities[c]);
    }
    return new Input(input.id(), data.toString());
  }

  public float[] logProbabilities() {
    float[] logs = new float[probabilities.length];
    for (int c = 0; c < logs.length; c++) {
      logs[c] = (float) Math.log(Math.max(SMALLEST, probabilities[c]));
    }
    return logs;
  }

  /**
   * Where each class is among {@code names}: by name, with or without other words as in "p_yes",
   * and else by position.
   */
  static int[] places(List<String> names, List<String> classes) {
    if (names.containsAll(classes)) {
      return classes.stream().mapToInt(names::indexOf).toArray();
    }
    int[] named =
        classes.stream()
            .flatMapToInt(
                name ->
                    IntStream.range(0, names.size())
                        .filter(i -> isAbout(names.get(i), name))
                        .boxed()
                        .min(Comparator.comparing(i -> names.get(i).length()))
                        .stream()
                        .mapToInt(Integer::intValue))
            .distinct()
            .toArray();
    if (named.length != classes.size() && names.size() != classes.size()) {
      throw new BadInputException(
          "there are %d probabilities for %d classes (%s); give one per class, under its name"
              .formatted(names.size(), classes.size(), quote(String.join(", ", classes))));
    }
    return named.length == classes.size() ? named : IntStream.range(0, names.size()).toArray();
  }

  /**
   * Which of two classes a lone probability of this name belongs to: the second, unless it names
   * the first.
   */
  static int scoredClass(String name, List<String> classes) {
    return isAbout(name, classes.get(0))
            && (!isAbout(name, classes.get(1)) || classes.get(0).length() > classes.get(1).length())
        ? 0
        : 1;
  }

  private static boolean isAbout(String name, String className) {
    return name.equals(className)
        || (!words(className).isBlank() && words(name).contains(words(className)));
  }

  private static String words(String name) {
    return " " + name.toLowerCase(Locale.ROOT).replaceAll("[\\s_().:\\[\\]-]+", " ").strip() + " ";
  }

  private static double[] numbers(JsonNode values, List<String> classes) {
    List<String> names =
        values.isArray()
            ? Collections.nCopies(values.size(), "")
            : values.propertyStream().map(Map.Entry::getKey).toList();
    double[] given = values.valueStream().mapToDouble(Prediction::number).toArray();
    if (given.length == 1 && classes.size() == 2) {
      return scoredClass(names.get(0), classes) == 1
          ? new double[] {1 - given[0], given[0]}
          : new double[] {given[0], 1 - given[0]};
    }
    return Arrays.stream(places(names, classes)).mapToDouble(place -> given[place]).toArray();
  }

  private static double number(JsonNode value) {
    return value.isNumber() ? value.doubleValue() : Numbers.parse(value.asText());
  }
}
