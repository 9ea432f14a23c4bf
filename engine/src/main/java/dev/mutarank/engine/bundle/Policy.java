package dev.mutarank.engine.bundle;

import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.rank.Costs;

/** How a team acts on its model: what makes an answer, and what a wrong one costs. */
public record Policy(Decision decision, Costs costs) {
  public static final Policy DEFAULT = new Policy(Decision.TOP, Costs.NONE);

  static final String PART = "policy.json";
}
