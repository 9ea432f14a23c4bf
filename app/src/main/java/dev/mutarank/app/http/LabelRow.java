package dev.mutarank.app.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.streams.review.internal.LabelHistory;
import dev.mutarank.streams.review.internal.LabelLine;
import dev.mutarank.streams.review.internal.Step;
import java.util.List;
import java.util.Locale;

/**
 * An input's label, as the routes give it.
 *
 * @param label empty if it has none
 * @param author of the label, or else of the last step, as {@code time} is
 * @param predicted the model's answer; empty where that is unknown
 * @param mistake whether the label shows that answer to be wrong
 * @param history oldest first
 * @param suggested for a suspect label, the class that is likelier
 */
record LabelRow(
    String id,
    int revision,
    String state,
    String label,
    String author,
    long time,
    String predicted,
    boolean mistake,
    String modelVersion,
    boolean audit,
    List<Entry> history,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) String suggested) {
  record Entry(String action, String label, String author, long time) {}

  static LabelRow of(LabelHistory history, Task task) {
    return of(history, task, "");
  }

  static LabelRow of(LabelHistory history, Task task, String suggested) {
    List<Entry> entries = history.steps().stream().map(LabelRow::entry).toList();
    Entry decision =
        history
            .firstToGiveLabel()
            .or(history::last)
            .map(LabelRow::entry)
            .orElse(new Entry("", "", "", 0));
    LabelHistory.Answer answer = history.answer();
    return new LabelRow(
        history.id(),
        history.revision(),
        word(history.state()),
        decision.label,
        decision.author,
        decision.time,
        answer.predicted(),
        history.last().isPresent() && LabelLine.of(history).isMistake(task),
        answer.modelVersion(),
        answer.audit(),
        entries,
        suggested);
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Entry entry(Step step) {
    return new Entry(word(step.action()), step.label(), step.author(), step.time());
  }
}
