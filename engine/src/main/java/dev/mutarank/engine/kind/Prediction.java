package dev.mutarank.engine.kind;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.kind.internal.PredictionReader;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * What production logged for an input.
 *
 * @param answer the class that it acted on, or -1 where only probabilities were logged
 * @param probabilities per class; all equal where only the class was logged
 * @param noClass the answer's text if it is none of the classes, which is a certain mistake; every
 *     probability is then 0
 */
public record Prediction(int answer, float[] probabilities, String noClass) {
  /** The field of an input's data that holds it. */
  public static final String FIELD = "prediction";

  /** Leaves room for rounding to two decimals. */
  public static final double SUM_TOLERANCE = 0.02;

  private static final double SMALLEST = 1e-30;
  private static final int LONGEST_ANSWER = 200;

  /** An answer that is one of the classes. */
  public Prediction(int answer, float[] probabilities) {
    this(answer, probabilities, "");
  }

  /**
   * Reads a prediction in any of the forms of docs/reference/predictions.md. Any repair is told to
   * {@code repaired}.
   *
   * @throws BadInputException if it is in none of them
   */
  public static Prediction parse(JsonNode logged, List<String> classes, Consumer<String> repaired) {
    return new PredictionReader(classes).read(logged, repaired);
  }

  /** An answer that is none of the classes. Only the start of a long one is kept. */
  public static Prediction ofNoClass(String text, int classes) {
    if (text.isBlank()) {
      throw new BadInputException("the predicted class is empty; log what the model answered");
    }
    StringBuilder start = new StringBuilder();
    text.strip().codePoints().limit(LONGEST_ANSWER).forEach(start::appendCodePoint);
    return new Prediction(0, new float[classes], start.toString());
  }

  /** The class with the highest probability, or the answer where all are equal. */
  public int likeliest() {
    int top = Outcome.largest(probabilities, 0, probabilities.length);
    return answer >= 0 && probabilities[answer] == probabilities[top] ? answer : top;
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
    if (!noClass.isEmpty()) {
      logged.put("class", noClass);
      return new Input(input.id(), data.toString());
    }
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
}
