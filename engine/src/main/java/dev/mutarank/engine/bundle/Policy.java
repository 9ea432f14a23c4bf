package dev.mutarank.engine.bundle;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Costs;

/**
 * How a team acts on its model: what makes an answer, and what a wrong one costs.
 *
 * @param firstPass the share of inputs, the least sure, that get mutants; with 0, all do
 */
public record Policy(
    Decision decision, Costs costs, @JsonSetter(nulls = Nulls.AS_EMPTY) double firstPass) {
  public static final Policy DEFAULT = new Policy(Decision.TOP, Costs.NONE);

  static final String PART = "policy.json";

  /** With mutants for every input. */
  public Policy(Decision decision, Costs costs) {
    this(decision, costs, 0);
  }

  void check(Layout layout) {
    if (firstPass > 0 && !layout.isPooled()) {
      throw new BadInputException(
          "--first-pass needs cross-fitted mutants; prepare the bundle with the default recipe and enough labels, or leave it out");
    }
  }
}
