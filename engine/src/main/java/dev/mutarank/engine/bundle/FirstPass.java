package dev.mutarank.engine.bundle;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Wrapper;
import dev.mutarank.engine.rank.Labeled;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the model first, and runs mutants only on the inputs that it has some doubt of. The others
 * get {@link Outcome#notRun} outcomes, and are scored by the model's confidence.
 *
 * @param <T> the other kind's decoded input
 */
final class FirstPass<T> extends Wrapper<FirstPass.Item<T>, T> {
  private final Kind<T> kind;
  private final double leastDoubt;

  /** An input, with the model's outcome once that is known. */
  static final class Item<T> {
    private final T input;
    private @Nullable Outcome model;

    private Item(T input) {
      this.input = input;
    }
  }

  FirstPass(Kind<T> kind, double leastDoubt) {
    super(kind, item -> item.input);
    this.kind = kind;
    this.leastDoubt = leastDoubt;
  }

  /** The doubt that {@code share} of the reference rows reach. */
  static double leastDoubt(List<Labeled> reference, double share) {
    double[] doubts =
        reference.stream().mapToDouble(row -> row.features().doubt()).sorted().toArray();
    return doubts.length == 0
        ? 0
        : doubts[Math.min(doubts.length - 1, (int) ((1 - share) * doubts.length))];
  }

  @Override
  public Item<T> decode(Input input) {
    return new Item<>(kind.decode(input));
  }

  @Override
  public List<Outcome> run(Group group, List<Item<T>> items) {
    List<Outcome> answers = answers(items);
    if (group.role() == Group.Role.MODEL) {
      return answers;
    }
    // Unfamiliar inputs and broken relations matter however sure the model is.
    boolean always =
        group.equals(Group.STRANGENESS)
            || group.role() == Group.Role.RELATIONS
            || group.role() == Group.Role.FLAG;
    IntPredicate runs = i -> always || isDoubtful(answers.get(i));
    List<T> chosen =
        IntStream.range(0, items.size()).filter(runs).mapToObj(i -> items.get(i).input).toList();
    Iterator<Outcome> outcomes =
        chosen.isEmpty() ? Collections.emptyIterator() : kind.run(group, chosen).iterator();
    return IntStream.range(0, items.size())
        .mapToObj(i -> runs.test(i) ? outcomes.next() : Outcome.notRun(group, answers.get(i)))
        .toList();
  }

  private List<Outcome> answers(List<Item<T>> items) {
    if (items.stream().anyMatch(item -> item.model == null)) {
      Iterator<Outcome> outcomes =
          kind.run(layout().groups().get(0), items.stream().map(item -> item.input).toList())
              .iterator();
      items.forEach(item -> item.model = outcomes.next());
    }
    return items.stream().map(item -> requireNonNull(item.model)).toList();
  }

  private boolean isDoubtful(Outcome model) {
    int answer = model.answer();
    double doubt = 0;
    for (int c = 0; c < model.values().length; c++) {
      doubt += c == answer ? 0 : (float) Math.exp(model.values()[c]);
    }
    return !(doubt < leastDoubt);
  }
}
