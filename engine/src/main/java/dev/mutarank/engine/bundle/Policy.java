package dev.mutarank.engine.bundle;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.internal.FirstPass;
import dev.mutarank.engine.kind.internal.PredictionReader;
import dev.mutarank.engine.rank.Costs;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.TargetTask;
import java.util.List;
import java.util.function.Supplier;

/**
 * How a team acts on its model: what makes an answer, and what a wrong one costs.
 *
 * @param firstPass the share of inputs, the least sure, that get mutants; with 0, all do
 * @param timeField the field that says when an input happened; if it is empty, arrival counts
 * @param loggedOrder the classes that a log's unnamed numbers are about; if it is empty, the
 *     bundle's own order counts
 * @param positiveClass the class that a lone score is about; if it is empty, the second in that
 *     order
 * @param trustsAnswers whether answers count even where they seem to be misread
 */
public record Policy(
    Decision decision,
    Costs costs,
    @JsonSetter(nulls = Nulls.AS_EMPTY) double firstPass,
    @JsonSetter(nulls = Nulls.AS_EMPTY) String timeField,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> loggedOrder,
    @JsonSetter(nulls = Nulls.AS_EMPTY) String positiveClass,
    @JsonSetter(nulls = Nulls.AS_EMPTY) boolean trustsAnswers) {
  public static final Policy DEFAULT = new Policy(Decision.TOP, Costs.NONE);

  static final String PART = "policy.json";

  /** With logs read by the bundle's order of classes. */
  public Policy(Decision decision, Costs costs, double firstPass, String timeField) {
    this(decision, costs, firstPass, timeField, List.of(), "", false);
  }

  /** With inputs timed by their arrival. */
  public Policy(Decision decision, Costs costs, double firstPass) {
    this(decision, costs, firstPass, "");
  }

  /** With mutants for every input. */
  public Policy(Decision decision, Costs costs) {
    this(decision, costs, 0);
  }

  /**
   * The same for a log that has the classes in that order, and its lone scores about that class.
   */
  public Policy logging(List<String> order, String positive) {
    return new Policy(decision, costs, firstPass, timeField, order, positive, trustsAnswers);
  }

  /** The class that a lone score, or a threshold without a class, is about. */
  public String positiveOf(List<String> classes) {
    return positiveClass.isEmpty()
        ? orderOf(classes).get(Math.min(1, classes.size() - 1))
        : positiveClass;
  }

  /** Its type is internal. */
  public PredictionReader reader(List<String> classes) {
    return new PredictionReader(classes, orderOf(classes), positiveOf(classes));
  }

  /** Its type is internal. */
  public Classification task(List<String> classes) {
    return new Classification(
        classes,
        decision,
        costs,
        positiveClass.isEmpty() && decision.favoured() >= 0
            ? classes.get(decision.favoured())
            : positiveClass);
  }

  private List<String> orderOf(List<String> classes) {
    return loggedOrder.isEmpty() ? classes : loggedOrder;
  }

  /** The first pass that gives mutants to the wanted share of the reference rows. */
  FirstPass firstPassOn(Supplier<List<Labeled>> reference) {
    List<Labeled> rows = firstPass == 0 ? List.of() : reference.get();
    double[] doubts = rows.stream().mapToDouble(row -> row.features().doubt()).sorted().toArray();
    return doubts.length == 0
        ? FirstPass.NONE
        : new FirstPass(
            doubts[Math.min(doubts.length - 1, (int) ((1 - firstPass) * doubts.length))]);
  }

  /**
   * For a task whose mutants judge the answer: their first verdict stands for it, however unsure.
   */
  static Policy forTargets(String timeField, boolean trustsAnswers) {
    return new Policy(new Decision(0, 0), Costs.NONE, 0, timeField, List.of(), "", trustsAnswers);
  }

  void checkFor(TargetTask task, Policy prepared) {
    if (!decision.equals(prepared.decision)
        || costs.isSet()
        || firstPass > 0
        || !positiveClass.isEmpty()) {
      throw new BadInputException(
          "the bundle is for --task %s, so --threshold, --costs, --first-pass and --positive-class cannot change it; leave them out"
              .formatted(task.flag()));
    }
  }

  void check(Layout layout) {
    if (firstPass > 0 && !layout.isPooled()) {
      throw new BadInputException(
          "--first-pass needs cross-fitted mutants; prepare the bundle with the default recipe and enough labels, or leave it out");
    }
  }
}
