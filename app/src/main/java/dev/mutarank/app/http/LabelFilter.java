package dev.mutarank.app.http;

import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.streams.review.internal.LabelHistory;
import dev.mutarank.streams.review.internal.LabelLine;
import dev.mutarank.streams.review.internal.LabelState;
import dev.mutarank.streams.review.internal.Step;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads which labels a request asks for. Every parameter that it gives must hold. */
final class LabelFilter {
  /** The route narrows this state to the labels that look wrong. */
  static final String SUSPECT = "suspect";

  private static final Map<String, BiPredicate<LabelLine, String>> EXACT =
      Map.of(
          "label",
          (line, name) -> line.label().equals(name),
          "predicted",
          (line, name) -> line.predicted().equals(name),
          "modelVersion",
          (line, name) -> line.history().answer().modelVersion().equals(name),
          "author",
          (line, name) -> anyStep(line, Step::author, name::equals),
          "by",
          (line, name) -> line.decision().author().equals(name),
          "overruled",
          (line, name) ->
              line.pairs().stream()
                  .flatMap(LabelHistory.Pair::both)
                  .anyMatch(step -> step.author().equals(name) && line.overrules(step)),
          "class",
          (line, name) -> anyStep(line, Step::label, name::equals));

  private LabelFilter() {}

  /** The search also reads the title that {@code titleOf} gives an id. */
  static Predicate<LabelLine> of(Context context, Task task, UnaryOperator<String> titleOf) {
    List<Predicate<LabelLine>> tests = new ArrayList<>();
    EXACT.forEach(
        (name, test) ->
            context.queryParams(name).forEach(value -> tests.add(line -> test.test(line, value))));
    long from = Queries.whole(context, "from", 0, 0, Long.MAX_VALUE);
    long to = Queries.whole(context, "to", Long.MAX_VALUE, 0, Long.MAX_VALUE);
    tests.add(
        line ->
            line.history().answer().admittedAt() >= from
                && line.history().answer().admittedAt() < to);
    tests.add(state(Queries.text(context, "state"), states(task)));
    String words = Queries.text(context, "q").strip();
    if (!words.isEmpty()) {
      Predicate<String> has = finderOf(words);
      tests.add(
          line ->
              has.test(line.id())
                  || has.test(line.predicted())
                  || anyStep(line, Step::author, has)
                  || anyStep(line, Step::label, has)
                  || has.test(titleOf.apply(line.id())));
    }
    return tests.stream().reduce(any -> true, Predicate::and);
  }

  /** Case, and blanks against underscores, make no difference. */
  private static Predicate<String> finderOf(String words) {
    String pattern =
        Arrays.stream(words.split("[ _]", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining("[ _]"));
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE).asPredicate();
  }

  private static Predicate<LabelLine> state(String name, Map<String, Predicate<LabelLine>> states) {
    Predicate<LabelLine> test = name.isEmpty() ? any -> true : states.get(name);
    if (test == null) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST, "state must be one of " + String.join(", ", states.keySet()));
    }
    return test;
  }

  private static boolean anyStep(
      LabelLine line, Function<Step, String> part, Predicate<String> test) {
    for (Step step : line.history().steps()) {
      if (test.test(part.apply(step))) {
        return true;
      }
    }
    return false;
  }

  private static Map<String, Predicate<LabelLine>> states(Task task) {
    Map<String, Predicate<LabelLine>> states = new TreeMap<>();
    Arrays.stream(LabelState.values())
        .filter(state -> state != LabelState.NONE)
        .forEach(state -> states.put(LabelRow.word(state), line -> line.state() == state));
    states.put("with-label", line -> !line.label().isEmpty());
    states.put("mistake", line -> line.isMistake(task));
    states.put("paired", line -> !line.pairs().isEmpty());
    states.put("disagreed", line -> line.pairs().stream().anyMatch(pair -> !pair.agrees()));
    states.put(SUSPECT, line -> line.history().isUnchecked());
    return states;
  }
}
