package dev.mutarank.engine.task.internal;

import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.internal.ClassSpelling;
import dev.mutarank.engine.rank.Costs;
import dev.mutarank.engine.rank.Features;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One class per input.
 *
 * @param positive the one of two classes that F1 and the ranking figures are about; if it is empty,
 *     a clearly rarer class, or else the second
 */
public record Classification(List<String> classes, Decision decision, Costs costs, String positive)
    implements Task {
  public static final String NAME = "classification";

  /** For answers whose bundle is not known. They are judged by their text alone. */
  public static final Classification UNKNOWN = of(List.of());

  /** With the top class as its answer, and no costs. */
  public static Classification of(List<String> classes) {
    return new Classification(classes, Decision.TOP, Costs.NONE, "");
  }

  /** What production acted on. */
  public Answer answer(Prediction logged) {
    if (!logged.noClass().isEmpty()) {
      return new Answer(Features.NO_CLASS, logged.probabilities());
    }
    return logged.answer() >= 0
        ? of(logged.answer(), logged.probabilities())
        : new Answer(
            classes.get(decision.of(logged.logProbabilities(), 0, classes.size())),
            logged.probabilities());
  }

  @Override
  public Answer answer(Features scored) {
    return scored.isNoClass()
        ? new Answer(Features.NO_CLASS, new float[classes.size()])
        : of(scored.answer(), scored.probabilities());
  }

  @Override
  public String flag() {
    return NAME;
  }

  @Override
  public List<String> choices() {
    return classes;
  }

  /** Only two classes have other spellings, and those are quick to list. */
  @Override
  public String checked(String label) {
    return classes.size() == 2 && !classes.contains(label)
        ? new ClassSpelling(classes).ofLabel(label)
        : label;
  }

  @Override
  public String stratum(String answer) {
    return answer;
  }

  @Override
  public boolean isWrong(Answer answer, String label) {
    return !answer.text().equals(label);
  }

  @Override
  public boolean isStray(String label) {
    return !classes.isEmpty() && !classes.contains(label);
  }

  /**
   * An answer that is no class costs as much as the dearest mistake, and a label that is none costs
   * 1.
   */
  @Override
  public double cost(Answer answer, String label) {
    if (!isWrong(answer, label) || !hasCosts()) {
      return isWrong(answer, label) ? 1 : 0;
    }
    int said = classes.indexOf(answer.text());
    int truth = classes.indexOf(label);
    return said < 0
        ? largestCost()
        : truth < 0 ? Math.min(1, largestCost()) : costs.matrix()[truth][said];
  }

  @Override
  public boolean hasCosts() {
    return costs.isSet();
  }

  @Override
  public double largestCost() {
    double[][] matrix = costs.matrix();
    double largest = 0;
    for (int truth = 0; truth < matrix.length; truth++) {
      for (int said = 0; said < matrix.length; said++) {
        largest = Math.max(largest, truth == said ? 0 : matrix[truth][said]);
      }
    }
    return largest > 0 ? largest : 1;
  }

  @Override
  public Measures measure(List<Checked> checked) {
    return checked.isEmpty() ? Measures.NONE : new ClassMeasures(this, checked).all();
  }

  /** The model's own probability that its answer is wrong; NaN if it gave none. */
  public double doubt(Answer answer) {
    int said = classes.indexOf(answer.text());
    return said < 0
        ? 1
        : answer.probabilities().length == 0 ? Double.NaN : 1 - answer.probabilities()[said];
  }

  /** The model's second choice; empty if it gave none. */
  public String runnerUp(Answer answer) {
    float[] probabilities = answer.probabilities();
    return IntStream.range(0, probabilities.length)
        .filter(c -> !classes.get(c).equals(answer.text()))
        .boxed()
        .max(Comparator.comparingDouble(c -> probabilities[c]))
        .map(classes::get)
        .orElse("");
  }

  /**
   * A class that was logged alone comes with equal probabilities, which say nothing. Two classes
   * may truly tie.
   */
  private Answer of(int answer, float[] probabilities) {
    boolean equal = true;
    for (float probability : probabilities) {
      equal &= probability == probabilities[0];
    }
    return equal
        ? Answer.bare(classes.get(answer))
        : new Answer(classes.get(answer), probabilities);
  }
}
