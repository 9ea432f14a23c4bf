package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.ModelUnavailableException;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Wrapper;
import dev.mutarank.engine.tensor.Compute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs any kind in smaller batches once its device runs out of memory. Each group keeps the size
 * that fitted.
 *
 * @param <T> a decoded input
 */
final class Shrinking<T> extends Wrapper<T, T> {
  private static final Logger LOG = LoggerFactory.getLogger(Shrinking.class);

  private final Kind<T> kind;
  private final Map<Group, Integer> limits = new HashMap<>();

  Shrinking(Kind<T> kind) {
    super(kind, Function.identity());
    this.kind = kind;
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
    List<Outcome> outcomes = new ArrayList<>(inputs.size());
    while (outcomes.size() < inputs.size()) {
      int size =
          Math.min(inputs.size() - outcomes.size(), limits.getOrDefault(group, inputs.size()));
      try {
        outcomes.addAll(
            kind.run(group, inputs.subList(outcomes.size(), outcomes.size() + size), decision));
      } catch (RuntimeException e) {
        // A model's server may say the same of its own device, and is then waited for.
        if (e instanceof ModelUnavailableException || !Compute.isOutOfMemory(e)) {
          throw e;
        }
        shrink(group, size, e);
      }
    }
    return outcomes;
  }

  /**
   * Where not even one input fits, the memory is someone else's, and the next batch starts afresh.
   */
  private void shrink(Group group, int failed, RuntimeException cause) {
    if (failed == 1) {
      limits.remove(group);
      throw new BadInputException(
          "%s has too little free memory to run '%s' on one input; free some, or choose another --device"
              .formatted(kind.device(), group.name()),
          cause);
    }
    limits.put(group, failed / 2);
    LOG.warn(
        "{} ran out of memory, so '{}' now takes {} inputs at a time",
        kind.device(),
        group.name(),
        failed / 2);
  }
}
