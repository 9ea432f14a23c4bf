package dev.mutarank.engine.select;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.internal.Registries;
import dev.mutarank.engine.rank.Methods;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/** The one registry of selectors. */
public final class Selectors {
  public static final Selector RANDOM =
      new Selector(
          "random",
          EnumSet.allOf(Goal.class),
          (candidates, budget, random) ->
              Pick.head(
                  Arrays.stream(Seeds.permutation(candidates.size(), random)).boxed().toList(),
                  budget));

  private static final Selector LIKELIEST =
      new Selector(
          "likeliest",
          Set.of(Goal.MISTAKES, Goal.RETRAINING),
          (candidates, budget, random) ->
              Pick.head(candidates.by(i -> candidates.scores()[i]), budget));

  private static final Selector STRATIFIED =
      new Selector("stratified", Set.of(Goal.ACCURACY), Strata::pick);

  private static final Selector SPREAD =
      new Selector("spread", Set.of(Goal.RETRAINING), Spread::pick);

  private static final List<Selector> ALL =
      Stream.concat(
              Stream.of(LIKELIEST, STRATIFIED, SPREAD, RANDOM),
              ServiceLoader.load(Selector.Provider.class).stream()
                  .flatMap(provider -> provider.get().selectors().stream()))
          .toList();

  private Selectors() {}

  public static List<Selector> forGoal(Goal goal) {
    return ALL.stream().filter(selector -> selector.goals().contains(goal)).toList();
  }

  /** The one that measured best; docs/results.md has the figures. */
  public static Selector defaultFor(Goal goal) {
    return switch (goal) {
      case MISTAKES -> LIKELIEST;
      case ACCURACY -> STRATIFIED;
      case RETRAINING -> SPREAD;
    };
  }

  public static Selector named(String name, Goal goal) {
    String missing =
        "there is no method " + BadInputException.quote(name) + " for the goal " + goal.word();
    return name.equals(Methods.DEFAULT)
        ? defaultFor(goal)
        : Registries.find(forGoal(goal), Selector::name, name, missing);
  }
}
