package dev.mutarank.engine.node.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.internal.InputSource;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.slices.internal.Traits;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What the kinds of edges and of whole graphs do alike with their inputs. */
public final class GraphInputs {
  private GraphInputs() {}

  /**
   * Leaves out the inputs that the bundle has labels for, as a stream does. One stays unless it
   * {@code isSame} as it was then, so that another input under its id is scored or refused.
   */
  public static InputSource withoutLabeled(
      InputSource all, Set<String> labeled, Predicate<ParsedInput> isSame) {
    return new InputSource(
        all.count(),
        // A bundle's edges and graphs keep the user's ids, which need not be in the order of a
        // log's rows.
        all.ids() == InputSource.Ids.OF_A_WHOLE ? InputSource.Ids.OWN : all.ids(),
        action ->
            all.forEach(
                entry -> {
                  if (!labeled.contains(entry.id()) || !passes(entry, isSame)) {
                    action.accept(entry);
                  }
                }));
  }

  /** For vectors that start with numbers of these names. */
  public static Traits numbersNamed(List<String> names) {
    return new Traits(
        IntStream.range(0, names.size())
            .mapToObj(i -> new Traits.Trait(i, names.get(i), Traits.Type.NUMBER, List.of()))
            .toList(),
        List.of());
  }

  private static boolean passes(InputSource.Entry entry, Predicate<ParsedInput> check) {
    try {
      return check.test(entry.input().get());
    } catch (BadInputException e) {
      return false;
    }
  }
}
