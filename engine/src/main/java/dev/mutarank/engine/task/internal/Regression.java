package dev.mutarank.engine.task.internal;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.files.internal.NestedCell;
import dev.mutarank.engine.rank.Features;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;

/** One number per input, which is wrong if it is further from its label than the tolerance. */
public record Regression(Tolerance tolerance) implements TargetTask {
  public static final String NAME = "regression";
  static final double LARGEST = 1e30;

  /** Two floats hold this many digits of an answer, so labels keep as many. */
  private static final MathContext KEPT = new MathContext(12);

  private static final Set<String> WRAPPERS =
      Set.of("value", "prediction", "predictions", "predicted", "class");

  private static final double SMALLEST = 1e-20;
  private static final List<String> FEATURES =
      List.of("answer", "answer.rest", "expected", "expected.low", "expected.high");

  /** The features of an answer whose label the mutants expect there, and in that range. */
  public static float[] features(Answer answer, double expected, double low, double high) {
    double said = Double.parseDouble(answer.text());
    return new float[] {
      (float) said, (float) (said - (float) said), (float) expected, (float) low, (float) high
    };
  }

  @Override
  public String flag() {
    return NAME;
  }

  @Override
  public List<String> features() {
    return FEATURES;
  }

  @Override
  public List<String> choices() {
    return List.of();
  }

  @Override
  public int featureCount() {
    return FEATURES.size();
  }

  /** The number may be wrapped in a list or an object, as servers and our own sender do. */
  @Override
  public Answer read(JsonNode logged) {
    JsonNode value = NestedCell.opened(logged);
    while (value.size() == 1 && (value.isArray() || WRAPPERS.contains(value.fieldNames().next()))) {
      value = NestedCell.opened(value.iterator().next());
    }
    return Answer.bare(
        number("prediction", value.isContainerNode() ? value.toString() : value.asText()));
  }

  @Override
  public String checked(String label) {
    return number("label", label);
  }

  @Override
  public Answer answer(Features scored) {
    float[] own = featuresOf(scored);
    return Answer.bare(spell((double) own[0] + own[1]));
  }

  @Override
  public String rival(Features scored) {
    return rounded(featuresOf(scored)[2]);
  }

  @Override
  public String reason(Features scored) {
    float[] own = featuresOf(scored);
    return "mutants expect about %s, and likely %s to %s; it is right for a label from %s to %s"
        .formatted(
            rounded(own[2]),
            rounded(own[3]),
            rounded(own[4]),
            rounded(tolerance.lowest(own[0])),
            rounded(tolerance.highest(own[0])));
  }

  @Override
  public boolean isWrong(Answer answer, String label) {
    return isStray(label)
        || isStray(answer.text())
        || !tolerance.allows(decimal(answer.text()), decimal(label));
  }

  @Override
  public boolean isStray(String label) {
    return !(Math.abs(Numbers.parse(label)) <= LARGEST);
  }

  @Override
  public double cost(Answer answer, String label) {
    return isWrong(answer, label) ? 1 : 0;
  }

  @Override
  public boolean hasCosts() {
    return false;
  }

  @Override
  public double largestCost() {
    return 1;
  }

  @Override
  public Measures measure(List<Checked> checked) {
    List<Checked> numbers = checked.stream().filter(one -> !isStray(one.label())).toList();
    if (numbers.isEmpty()) {
      return Measures.NONE;
    }
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("meanAbsoluteError", meanError(numbers, Math::abs));
    figures.put("rootMeanSquaredError", Math.sqrt(meanError(numbers, error -> error * error)));
    figures.put("bias", meanError(numbers, error -> error));
    return new Measures("a right answer is within " + tolerance.inWords(), figures, List.of());
  }

  private static double meanError(List<Checked> checked, DoubleUnaryOperator counted) {
    return checked.stream()
            .mapToDouble(
                one ->
                    one.weight()
                        * counted.applyAsDouble(
                            Numbers.parse(one.answer().text()) - Numbers.parse(one.label())))
            .sum()
        / checked.stream().mapToDouble(Checked::weight).sum();
  }

  private String number(String what, String given) {
    String text = given.strip();
    if (Numbers.isAmbiguous(text)) {
      throw new BadInputException(
          "the comma in the %s %s could mark decimals or thousands; write the number with a point, and no comma"
              .formatted(what, quote(text)));
    }
    if (isStray(text) || text.chars().noneMatch(Character::isDigit)) {
      throw new BadInputException(
          "the %s %s is no number between -1e30 and 1e30; write one plain number, such as 12.5"
              .formatted(what, quote(text)));
    }
    return spell(Numbers.parse(text));
  }

  /** To about a hundredth of the tolerance, since further digits of an estimate mean nothing. */
  private String rounded(double value) {
    double room =
        Math.max(
            SMALLEST,
            tolerance.percent() ? Math.abs(value) * tolerance.amount() / 100 : tolerance.amount());
    int decimals = 1 - (int) Math.floor(Math.log10(room));
    return spell(
        BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_EVEN).doubleValue());
  }

  private static BigDecimal decimal(String text) {
    return BigDecimal.valueOf(Numbers.parse(text));
  }

  private static String spell(double value) {
    return BigDecimal.valueOf(Math.abs(value) < SMALLEST ? 0 : value)
        .round(KEPT)
        .stripTrailingZeros()
        .toPlainString();
  }
}
