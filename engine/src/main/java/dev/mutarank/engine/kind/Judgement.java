package dev.mutarank.engine.kind;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** What came of running a shard on one input. */
public sealed interface Judgement {

  /** One outcome per group of the shard. */
  record Judged(List<Outcome> outcomes, long signature) implements Judgement {
    public Judged(List<Outcome> outcomes) {
      this(outcomes, Signature.NONE);
    }
  }

  /** The input itself is at fault, so another try would not help. */
  record Refused(String cause) implements Judgement {}

  /** Judges a batch, in order. A bad input does not affect the others. */
  static <T> List<Judgement> of(Kind<T> kind, List<Input> inputs, Shard shard) {
    return Batches.map(inputs, kind.batchSize(), batch -> ofBatch(kind, batch, shard));
  }

  private static <T> List<Judgement> ofBatch(Kind<T> kind, List<Input> inputs, Shard shard) {
    Map<Integer, Judgement> refusals = new HashMap<>();
    List<T> decoded = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      try {
        decoded.add(kind.decode(inputs.get(i)));
      } catch (BadInputException e) {
        refusals.put(i, new Refused(String.valueOf(e.getMessage())));
      }
    }
    List<Group> groups = decoded.isEmpty() ? List.of() : shard.groups(kind.layout());
    List<Iterator<Outcome>> byGroup =
        groups.stream().map(group -> kind.run(group, decoded).iterator()).toList();
    List<Judgement> judgements = new ArrayList<>();
    Iterator<T> accepted = decoded.iterator();
    for (int i = 0; i < inputs.size(); i++) {
      Judgement refusal = refusals.get(i);
      judgements.add(
          refusal != null
              ? refusal
              : checked(
                  kind.layout(),
                  inputs.get(i),
                  new Judged(
                      byGroup.stream().map(Iterator::next).toList(),
                      kind.signature(accepted.next()))));
    }
    return judgements;
  }

  /**
   * Runs every group on every input, a batch at a time.
   *
   * @throws BadInputException on the first input that is refused
   */
  static void forEach(
      Kind<?> kind,
      List<Input> inputs,
      Progress progress,
      BiConsumer<Input, List<Outcome>> action) {
    int batchSize = kind.batchSize();
    for (int start = 0; start < inputs.size(); start += batchSize) {
      progress.advance("Running mutants", start, inputs.size());
      List<Input> batch = inputs.subList(start, Math.min(inputs.size(), start + batchSize));
      Iterator<Input> asked = batch.iterator();
      for (Judgement judgement : of(kind, batch, Shard.ALL)) {
        if (judgement instanceof Refused refused) {
          throw new BadInputException(refused.cause());
        }
        action.accept(asked.next(), ((Judged) judgement).outcomes());
      }
    }
    progress.advance("Running mutants", inputs.size(), inputs.size());
  }

  private static Judgement checked(Layout layout, Input input, Judged judged) {
    return judged.outcomes().stream().allMatch(layout::fits)
        ? judged
        : new Refused(
            "the model overflows on input "
                + BadInputException.quote(input.id())
                + "; check it, and any neighbours, for huge feature values");
  }
}
