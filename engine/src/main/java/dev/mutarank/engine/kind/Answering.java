package dev.mutarank.engine.kind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.JsonLines;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives any kind the answer that production acted on: the input's logged prediction if it has one,
 * and else the model's output under the user's threshold.
 *
 * @param <T> the other kind's decoded input
 */
public final class Answering<T> extends Wrapper<Answering.Item<T>, T> {
  private static final Logger LOG = LoggerFactory.getLogger(Answering.class);

  private final Kind<T> kind;
  private final Decision decision;
  private final boolean needsAnswer;
  private final Set<String> repairs = new HashSet<>();

  /** An input, with what was logged for it. */
  public record Item<T>(T input, Optional<Prediction> logged) {}

  /**
   * Without {@code needsAnswer}, an input that neither a model nor a log answers is accepted too.
   */
  public Answering(Kind<T> kind, Decision decision, boolean needsAnswer) {
    super(kind, Item::input);
    this.kind = kind;
    this.decision = decision;
    this.needsAnswer = needsAnswer;
  }

  @Override
  public Item<T> decode(Input input) {
    T decoded = kind.decode(input);
    Optional<Prediction> logged =
        input.data().contains('"' + Prediction.FIELD + '"') ? logged(input) : Optional.empty();
    if (logged.isEmpty() && needsAnswer && !kind.hasModel()) {
      throw new BadInputException(
          "input %s has no prediction, and the bundle has no model; give --predictions, or in a stream the field \"%s\""
              .formatted(BadInputException.quote(input.id()), Prediction.FIELD));
    }
    return new Item<>(decoded, logged);
  }

  @Override
  public List<Outcome> run(Group group, List<Item<T>> items) {
    if (group.role() != Group.Role.MODEL) {
      return kind.run(group, items.stream().map(Item::input).toList(), decision);
    }
    List<T> unlogged =
        items.stream().filter(item -> item.logged().isEmpty()).map(Item::input).toList();
    Iterator<Outcome> own =
        unlogged.isEmpty()
            ? Collections.emptyIterator()
            : kind.run(group, unlogged, decision).iterator();
    return items.stream()
        .map(item -> item.logged().map(logged -> outcome(group, logged)).orElseGet(own::next))
        .toList();
  }

  private Outcome outcome(Group group, Prediction logged) {
    float[] values = logged.logProbabilities();
    return new Outcome(
        group.name(),
        new int[] {logged.answer() >= 0 ? logged.answer() : decision.of(values, 0, values.length)},
        values);
  }

  private Optional<Prediction> logged(Input input) {
    JsonNode field = Json.object(input.data(), "the input").path(Prediction.FIELD);
    if (field.isTextual() && field.asText().matches("(?s)[\\[{].*")) {
      field = Json.object("{\"cell\":" + field.asText() + "}", "the prediction").path("cell");
    }
    return Optional.of(field)
        .filter(value -> !JsonLines.cell(value).isEmpty())
        .map(
            value ->
                Prediction.parse(value, layout().classes(), repair -> warnOnce(input, repair)));
  }

  private void warnOnce(Input input, String repair) {
    if (repairs.add(repair)) {
      LOG.warn("In input {} and perhaps others, {}", BadInputException.quote(input.id()), repair);
    }
  }

  @Override
  public long signature(Item<T> item) {
    return kind.signature(item.input());
  }

  /** A log answers where the other kind has no model. */
  @Override
  public boolean hasModel() {
    return true;
  }
}
