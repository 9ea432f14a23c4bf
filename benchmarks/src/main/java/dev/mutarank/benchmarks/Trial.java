package dev.mutarank.benchmarks;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.evaluate.Evaluator;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import java.util.List;
import java.util.Map;

/**
 * One ranking of a data set's test nodes.
 *
 * @param model a file under models/, without its ending
 * @param attack a file under attacks/, without its ending, or {@link #CLEAN}
 * @param labels how many training labels {@code prepare} gets, drawn at random, or {@link
 *     #ALL_LABELS}
 */
record Trial(String dataset, String model, String recipe, String attack, int labels, int seed) {
  static final String CLEAN = "clean";
  static final int ALL_LABELS = Integer.MAX_VALUE;

  /** The recipe's order, and that of a confidence score on the same inputs. */
  record Result(Ordering ranked, Ordering confidence) {
    /** Against the confidence score that did best. */
    static Result of(Bundle bundle, List<Features> features, Map<String, String> truth) {
      Evaluator evaluator = new Evaluator(bundle, features, truth);
      return new Result(
          evaluator.order(bundle.ranker().method()), evaluator.order(evaluator.bestConfidence()));
    }

    static Result againstLeastConfidence(
        Bundle bundle, List<Features> features, Map<String, String> truth) {
      Evaluator evaluator = new Evaluator(bundle, features, truth);
      return new Result(
          evaluator.order(bundle.ranker().method()), evaluator.order(Methods.CONFIDENCE));
    }

    double gain() {
      return ranked.apfd() - confidence.apfd();
    }
  }

  /** This trial with another seed, and with the architecture appended to its model's name. */
  Trial with(String architecture, int otherSeed) {
    return new Trial(dataset, model + "-" + architecture, recipe, attack, labels, otherSeed);
  }

  String name() {
    return String.join(
        "_",
        dataset,
        model,
        recipe,
        attack,
        labels == ALL_LABELS ? "all" : String.valueOf(labels),
        String.valueOf(seed));
  }

  /**
   * Whether the default recipe trains the same mutants for both, since those do not depend on the
   * model.
   */
  boolean sharesMutantsWith(Trial other) {
    return recipe.equals(Methods.DEFAULT)
        && equals(
            new Trial(other.dataset, model, other.recipe, other.attack, other.labels, other.seed));
  }
}
