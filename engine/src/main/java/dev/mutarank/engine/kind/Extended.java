package dev.mutarank.engine.kind;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Another kind with one more group, which follows the model's.
 *
 * @param <T> a decoded input
 * @deprecated A bundle's kind is a flat list of probes, and no longer a stack of wrappers.
 */
@Deprecated
public abstract class Extended<T> extends Wrapper<T, T> {
  private final Kind<T> kind;
  private final Group added;
  private final Layout layout;

  protected Extended(Kind<T> kind, Group added) {
    super(kind, Function.identity());
    this.kind = kind;
    this.added = added;
    List<Group> groups = new ArrayList<>(kind.layout().groups());
    groups.add(1, added);
    layout = new Layout(kind.layout().classes(), List.copyOf(groups));
  }

  /** The added group's values for each input. */
  protected abstract List<float[]> measure(List<T> inputs);

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public T decode(Input input) {
    return kind.decode(input);
  }

  @Override
  public List<Outcome> run(Group group, List<T> inputs) {
    return run(group, inputs, Decision.TOP);
  }

  @Override
  public List<Outcome> run(Group group, List<T> inputs, Decision decision) {
    return group.equals(added)
        ? measure(inputs).stream().map(values -> Outcome.of(group, values)).toList()
        : kind.run(group, inputs, decision);
  }
}
