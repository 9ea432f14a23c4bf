package dev.mutarank.engine.kind.internal;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.kind.Prediction;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Reads what production logged, in any of the forms of docs/reference/predictions.md. Files and
 * streams share it. Not thread-safe.
 */
public final class PredictionReader {

  private final List<String> classes;
  private final ClassSpelling spelling;
  private final ScoreNames names;
  private final int positive;

  /** Numbers without names follow the order of the classes, and a lone one is about the second. */
  public PredictionReader(List<String> classes) {
    this(classes, classes, classes.get(Math.min(1, classes.size() - 1)));
  }

  /**
   * Numbers without names are about the classes in {@code order}, and a lone one about {@code
   * positive}.
   */
  public PredictionReader(List<String> classes, List<String> order, String positive) {
    this.classes = classes;
    this.positive = classes.indexOf(positive);
    spelling = new ClassSpelling(classes);
    names = new ScoreNames(classes, spelling, order, positive);
  }

  public List<String> classes() {
    return classes;
  }

  /** Per name, the class that a number under it is about, or -1. */
  public int[] classesOf(List<String> scoreNames) {
    return scoreNames.size() == 1 && classes.size() == 2
        ? new int[] {names.classOfLone(scoreNames.get(0))}
        : names.classesOf(scoreNames, true);
  }

  /**
   * Any repair is told to {@code repaired}. A prediction in no known form is a {@link
   * BadInputException}.
   */
  public Prediction read(JsonNode logged, Consumer<String> repaired) {
    if (logged.isValueNode()) {
      return ofValue(logged.asText().strip());
    }
    Optional<String> answer = answerIn(logged);

    int number = answer.map(spelling::ofAnswer).orElse(-1);
    if (answer.isPresent() && number < 0) {
      return Prediction.ofNoClass(answer.get(), classes.size());
    }
    for (Scale scale : Scale.values()) {
      if (logged.path(scale.key()).isContainerNode()) {
        return ofScores(number, ListedScores.of(logged.get(scale.key())), scale, repaired);
      }
    }
    if (answer.isPresent()) {
      return ofAnswer(number, logged);
    }
    ListedScores scores = ListedScores.of(logged);
    Scale scale = Scale.guess(scores.values());
    if (scale == Scale.LOGITS) {
      repaired.accept(
          "some numbers are negative, so they are taken as logits; put logits under the key \"logits\", so that positive ones are too");
    }
    return ofScores(-1, scores, scale, repaired);
  }

  /** Hugging Face calls it "label", but beside other numbers that may be the truth. */
  private Optional<String> answerIn(JsonNode logged) {
    JsonNode answer =
        logged.has("class") || !(logged.has("score") || logged.has("logprob"))
            ? logged.path("class")
            : logged.path("label");
    boolean isAProbability = answer.isNumber() && classes.stream().allMatch(logged::has);
    return answer.isValueNode() && !answer.isNull() && !isAProbability
        ? Optional.of(answer.asText())
        : Optional.empty();
  }

  /** A value that is meant as numbers is never taken for an answer that is no class. */
  private Prediction ofValue(String text) {
    int answer = spelling.ofAnswer(text);
    double number = Numbers.parse(text);
    if (answer >= 0) {
      return Prediction.ofClass(answer, classes.size());
    }
    boolean isFraction =
        !Double.isNaN(number) && (number != Math.rint(number) || text.matches("[01]\\.0*"));
    if (isFraction && classes.size() == 2) {
      return ofLone(-1, positive, number);
    }
    boolean isStrayCode = !isFraction && !Double.isNaN(Numbers.parse(classes.get(0)));
    if (text.equalsIgnoreCase("nan")
        || text.startsWith("[")
        || (!Double.isNaN(number) && !isStrayCode)) {
      throw new BadInputException(
          "the prediction %s is none of the classes %s, and no probabilities of them; log the class, or one probability per class"
              .formatted(quote(text), quote(String.join(", ", classes))));
    }
    return Prediction.ofNoClass(text, classes.size());
  }

  private Prediction ofAnswer(int answer, JsonNode logged) {
    if (logged.hasNonNull("logprob")) {
      return Prediction.ofScore(
          answer, Math.exp(ListedScores.number(logged.get("logprob"))), classes.size());
    }
    return logged.hasNonNull("score")
        ? Prediction.ofScore(answer, ListedScores.number(logged.get("score")), classes.size())
        : Prediction.ofClass(answer, classes.size());
  }

  private static Prediction ofLone(int answer, int about, double probability) {
    return new Prediction(answer, Prediction.ofScore(about, probability, 2).probabilities());
  }

  private Prediction ofScores(
      int answer, ListedScores scores, Scale scale, Consumer<String> repaired) {
    List<String> given = scores.names();
    if (given.isEmpty()) {
      throw new BadInputException(
          "the prediction has no \"class\" and no probability of any class; add them");
    }
    // A language model's tokens are never in the order of the classes.
    boolean mayBePositional =
        !scores.ranked()
            && (scale != Scale.LOGPROBS
                || given.stream().allMatch(name -> ScoreNames.bare(name).matches("\\d*")));
    if (given.size() == 1 && classes.size() == 2 && mayBePositional) {
      return ofLone(answer, names.classOfLone(given.get(0)), scale.probability(scores.values()[0]));
    }
    int[] about = names.classesOf(given, mayBePositional);
    double[] values = scores.values().clone();
    Arrays.setAll(
        values, i -> about[i] < 0 && scale == Scale.LOGITS ? Double.NEGATIVE_INFINITY : values[i]);
    double[] listed = scale.probabilities(values);
    int top =
        IntStream.range(0, listed.length)
            .reduce((best, i) -> listed[i] > listed[best] ? i : best)
            .orElseThrow();
    if (answer < 0
        && about[top] < 0
        && listed[top] > 0
        && Arrays.stream(listed).sum() <= 1 + Prediction.SUM_TOLERANCE) {
      return Prediction.ofNoClass(given.get(top), classes.size());
    }
    return completed(answer, about, listed, repaired);
  }

  /** The classes that a log leaves out, or pads with zeros, share what the others leave. */
  private Prediction completed(
      int answer, int[] about, double[] listed, Consumer<String> repaired) {
    double[] shares = new double[classes.size()];
    BitSet open = new BitSet();
    open.set(0, shares.length);
    for (int i = 0; i < listed.length; i++) {
      if (about[i] >= 0) {
        shares[about[i]] += listed[i];
        open.clear(about[i]);
      }
    }
    double rest = 1 - Arrays.stream(shares).sum();
    if (open.isEmpty() && rest > Prediction.SUM_TOLERANCE) {
      IntStream.range(0, shares.length).filter(c -> shares[c] == 0).forEach(open::set);
    }
    if (open.isEmpty() || !(rest > 0 && rest < 1)) {
      return Prediction.of(answer, shares, repaired);
    }
    int best =
        IntStream.range(0, shares.length)
            .reduce((a, b) -> shares[b] > shares[a] ? b : a)
            .orElseThrow();
    double each = rest / open.cardinality();
    open.stream().forEach(c -> shares[c] = each);
    return Prediction.of(answer < 0 && each >= shares[best] ? best : answer, shares, repaired);
  }
}
