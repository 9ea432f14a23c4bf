package dev.mutarank.engine.rank;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import java.io.IOException;
import java.util.List;

/**
 * A fitted method, as bundles and the rankers topic hold it.
 *
 * @param featureNames the named features that it was fitted on, in order
 * @param mutants how many kill bits it was fitted on
 */
public record Ranker(String method, List<String> featureNames, int mutants, byte[] parameters) {

  public static Ranker fit(
      String method, Featurizer featurizer, List<Labeled> rows, long seed, Progress progress) {
    return new Ranker(
        method,
        featurizer.names(),
        featurizer.layout().mutants(),
        Methods.named(method).fit(rows, featurizer.layout(), seed, progress));
  }

  /**
   * Checks the ranker against the features that it will be given, and loads it.
   *
   * @throws BadInputException if it does not fit them, or is damaged
   */
  public Scorer load(Featurizer featurizer) {
    if (!featureNames.equals(featurizer.names()) || mutants != featurizer.layout().mutants()) {
      throw new BadInputException(
          "the ranker was fitted on %d mutants and %s, but the bundle has %d and %s; fit it again on this bundle"
              .formatted(mutants, featureNames, featurizer.layout().mutants(), featurizer.names()));
    }
    try {
      return new CertainMistakes(Methods.named(method).load(parameters, featurizer));
    } catch (IOException e) {
      throw new BadInputException(
          "the parameters of the " + method + " ranker are damaged; publish it again", e);
    }
  }

  /** Scores the inputs and puts them in queue order. */
  public List<Ranked> rank(List<Features> inputs, Featurizer featurizer) {
    Scorer scorer = load(featurizer);
    Reasons reasons = new Reasons(featurizer.layout(), featurizer.task());
    return inputs.stream()
        .map(features -> reasons.line(features, scorer))
        .sorted(Ranked.ORDER)
        .toList();
  }
}
