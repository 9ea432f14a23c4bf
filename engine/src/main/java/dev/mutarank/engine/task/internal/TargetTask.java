package dev.mutarank.engine.task.internal;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.rank.Features;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A task whose answer is no single class, but a value for each of its targets. Its mutants vote on
 * whether the answer is wrong, so that rankers and the stream see two classes, and a model that
 * always gives the first. The true answer and the mutants' estimates are an input's last features.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "name")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Regression.class, name = Regression.NAME),
  @JsonSubTypes.Type(value = MultiLabel.class, name = MultiLabel.NAME)
})
public sealed interface TargetTask extends Task permits Regression, MultiLabel {
  List<String> VERDICTS = List.of("this is right", "this is wrong");

  /** The one stratum. */
  String ANY_ANSWER = "(any answer)";

  /** The names of the features that it reads. */
  List<String> features();

  /** Reads a logged prediction, or throws a {@link BadInputException}. */
  Answer read(JsonNode logged);

  /** An input's own prediction, if it has one. */
  default Optional<Answer> logged(ParsedInput input) {
    return Optional.of(input.fields().path(Prediction.FIELD))
        .filter(field -> !field.isMissingNode() && !field.isNull())
        .map(this::read);
  }

  /** Its own features among all of an input's. */
  default float[] featuresOf(Features scored) {
    float[] all = scored.values();
    return Arrays.copyOfRange(all, all.length - featureCount(), all.length);
  }

  int featureCount();

  @Override
  default List<String> classes() {
    return VERDICTS;
  }

  @Override
  default String classOf(Features scored, String label) {
    return VERDICTS.get(isWrong(answer(scored), label) ? 1 : 0);
  }

  @Override
  default String predicted(Features scored) {
    return answer(scored).text();
  }

  @Override
  default String stratum(String answer) {
    return ANY_ANSWER;
  }
}
