package dev.mutarank.engine.select;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Seeds;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * A way to spend a budget of labels.
 *
 * @param name the value of {@code --method}
 */
public record Selector(String name, Set<Goal> goals, Rule rule) {
  /**
   * Picks {@code budget} different inputs, which is at least one and at most all. It throws {@link
   * BadInputException} where it does not apply.
   */
  @FunctionalInterface
  public interface Rule {
    List<Pick> pick(Candidates candidates, int budget, SplittableRandom random);
  }

  /** A service that adds selectors. */
  public interface Provider {
    List<Selector> selectors();
  }

  /** A budget past the number of candidates takes them all. */
  public List<Pick> pick(Candidates candidates, int budget, long seed) {
    return candidates.size() == 0
        ? List.of()
        : rule.pick(candidates, Math.min(budget, candidates.size()), Seeds.stream(seed, "select"));
  }
}
