package dev.mutarank.engine.evaluate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.mutarank.engine.evaluate.internal.LearningCurves;
import dev.mutarank.engine.rank.Method;
import java.util.List;
import java.util.Map;

/**
 * How well each method ranks one set of labeled inputs. This is also the report's JSON.
 *
 * @param ceiling the APFD of an order with all mistakes first
 * @param budget the k of precision and RAUC at k
 * @param method the bundle's own method
 * @param baseline the confidence score with the best APFD on these inputs
 * @param methods best APFD first
 * @param skipped the methods that could not be fitted, with the reason
 * @param costs empty unless mistakes have costs
 * @param coverage empty unless the model is recurrent
 * @param goals how labels serve to measure accuracy, and to retrain
 * @param learning empty unless labeling was replayed in rounds; its type is internal
 */
public record Evaluation(
    int format,
    String bundle,
    int inputs,
    int mistakes,
    double ceiling,
    int budget,
    int resamples,
    String method,
    String baseline,
    List<Result> methods,
    Map<String, String> skipped,
    List<Family> families,
    List<Confusion> confusions,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<CostFound> costs,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<CoverageSweep> coverage,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<GoalCurves> goals,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LearningCurves> learning) {
  static final int FORMAT = 1;

  /** One without a replay in rounds. */
  public Evaluation(
      int format,
      String bundle,
      int inputs,
      int mistakes,
      double ceiling,
      int budget,
      int resamples,
      String method,
      String baseline,
      List<Result> methods,
      Map<String, String> skipped,
      List<Family> families,
      List<Confusion> confusions,
      List<CostFound> costs,
      List<CoverageSweep> coverage,
      List<GoalCurves> goals) {
    this(
        format,
        bundle,
        inputs,
        mistakes,
        ceiling,
        budget,
        resamples,
        method,
        baseline,
        methods,
        skipped,
        families,
        confusions,
        costs,
        coverage,
        goals,
        List.of());
  }

  /** One without coverage and other goals. */
  public Evaluation(
      int format,
      String bundle,
      int inputs,
      int mistakes,
      double ceiling,
      int budget,
      int resamples,
      String method,
      String baseline,
      List<Result> methods,
      Map<String, String> skipped,
      List<Family> families,
      List<Confusion> confusions,
      List<CostFound> costs) {
    this(
        format,
        bundle,
        inputs,
        mistakes,
        ceiling,
        budget,
        resamples,
        method,
        baseline,
        methods,
        skipped,
        families,
        confusions,
        costs,
        List.of(),
        List.of());
  }

  /** One without costs. */
  public Evaluation(
      int format,
      String bundle,
      int inputs,
      int mistakes,
      double ceiling,
      int budget,
      int resamples,
      String method,
      String baseline,
      List<Result> methods,
      Map<String, String> skipped,
      List<Family> families,
      List<Confusion> confusions) {
    this(
        format,
        bundle,
        inputs,
        mistakes,
        ceiling,
        budget,
        resamples,
        method,
        baseline,
        methods,
        skipped,
        families,
        confusions,
        List.of());
  }

  /**
   * One method's figures.
   *
   * @param gain its APFD minus the baseline's
   * @param curve the mistakes found after each hundredth of the inputs, from none to all
   * @param reliability empty where scores are not probabilities
   */
  public record Result(
      String name,
      String description,
      Method.Basis basis,
      Map<String, Estimate> measures,
      Estimate gain,
      List<Integer> curve,
      List<Ordering.Bin> reliability) {
    public Estimate measure(String measure) {
      return requireNonNull(measures.get(measure), measure);
    }
  }

  /**
   * What a mutant family is worth.
   *
   * @param killRate the share of its verdicts that disagree with the model
   * @param alone the APFD of its kill count, with ties broken by confidence
   * @param adds the APFD that the bundle's method loses when fitted and run without it; in the
   *     default recipe, label context goes with the model family
   */
  public record Family(String name, int mutants, double killRate, double alone, Estimate adds) {}

  /**
   * One kind of mistake.
   *
   * @param found how many of them the bundle's method puts in the first tenth
   */
  public record Confusion(String truth, String predicted, int count, int found) {}

  public Evaluation with(List<GoalCurves> studied) {
    return with(studied, learning);
  }

  public Evaluation with(List<GoalCurves> studied, List<LearningCurves> replayed) {
    return new Evaluation(
        format,
        bundle,
        inputs,
        mistakes,
        ceiling,
        budget,
        resamples,
        method,
        baseline,
        methods,
        skipped,
        families,
        confusions,
        costs,
        coverage,
        studied,
        replayed);
  }

  public Result result(String name) {
    return methods.stream().filter(result -> result.name().equals(name)).findFirst().orElseThrow();
  }
}
