package dev.mutarank.engine.bundle;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.internal.FirstPass;
import dev.mutarank.engine.rank.Costs;
import dev.mutarank.engine.rank.Labeled;
import java.util.List;
import java.util.function.Supplier;

/**
 * How a team acts on its model: what makes an answer, and what a wrong one costs.
 *
 * @param firstPass the share of inputs, the least sure, that get mutants; with 0, all do
 * @param timeField the field that says when an input happened; if it is empty, arrival counts
 */
public record Policy(
    Decision decision,
    Costs costs,
    @JsonSetter(nulls = Nulls.AS_EMPTY) double firstPass,
    @JsonSetter(nulls = Nulls.AS_EMPTY) String timeField) {
  public static final Policy DEFAULT = new Policy(Decision.TOP, Costs.NONE);

  static final String PART = "policy.json";

  /** With inputs timed by their arrival. */
  public Policy(Decision decision, Costs costs, double firstPass) {
    this(decision, costs, firstPass, "");
  }

  /** With mutants for every input. */
  public Policy(Decision decision, Costs costs) {
    this(decision, costs, 0);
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

  void check(Layout layout) {
    if (firstPass > 0 && !layout.isPooled()) {
      throw new BadInputException(
          "--first-pass needs cross-fitted mutants; prepare the bundle with the default recipe and enough labels, or leave it out");
    }
  }
}
