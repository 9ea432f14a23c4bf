package dev.mutarank.app.internal.offline;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.internal.Contest;
import dev.mutarank.engine.rank.internal.Learner;
import dev.mutarank.engine.rank.internal.LiveLabel;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The labels that {@code rank} learns from. Their inputs are among those to rank, and leave the
 * queue.
 */
public final class LabelsSoFar {
  private final Path file;
  private final Map<String, String> byId;
  private final Map<String, Features> labeled = new HashMap<>();
  private final List<Features> pending = new ArrayList<>();

  LabelsSoFar(Path file, Map<String, String> byId) {
    this.file = file;
    this.byId = byId;
  }

  Map<String, String> byId() {
    return byId;
  }

  void add(Features input) {
    if (byId.containsKey(input.id())) {
      labeled.put(input.id(), input);
    } else {
      pending.add(input);
    }
  }

  /** The inputs without a label. */
  List<Features> pending() {
    return pending;
  }

  /**
   * The winner of a contest on the labels in their file's order, or else the bundle's own ranker.
   */
  Ranker learn(Bundle bundle, Progress progress) {
    List<LiveLabel> labels =
        byId.keySet().stream()
            .filter(labeled::containsKey)
            .map(
                id ->
                    LiveLabel.fromQueue(
                        requireNonNull(labeled.get(id)), requireNonNull(byId.get(id))))
            .toList();
    long unmatched =
        byId.keySet().stream()
            .filter(id -> !labeled.containsKey(id) && !bundle.hasLabel(id))
            .count();
    if (unmatched > 0 && labels.isEmpty()) {
      throw new BadInputException(
          file
              + " labels none of the inputs; --inputs must hold the labeled inputs too, under the same ids");
    }
    if (unmatched > 0) {
      progress.warn(
          "left out %d labels of %s whose ids are not among the inputs; add those inputs to learn from them"
              .formatted(unmatched, file));
    }
    check(file.toString(), labels.stream().map(LiveLabel::label).toList(), bundle.task(), progress);
    BundleOptions.warnOfTrainingIds(bundle, List.copyOf(labeled.values()), progress);
    Contest contest = bundle.learner().hold(labels);
    progress.note(
        (contest.winner().isPresent()
                ? "Learned from the labels: "
                : "Keeping the bundle's ranker: ")
            + contest.verdict());
    return contest.winner().orElseGet(bundle::ranker);
  }

  /** Refuses labels that misspell the classes, and warns of those that are other classes. */
  public static void check(String file, List<String> labels, Task task, Progress progress) {
    Set<String> strays =
        labels.stream().distinct().filter(task::isStray).collect(Collectors.toSet());
    List<String> strange = labels.stream().filter(strays::contains).toList();
    Optional<String> misspelled =
        task instanceof Classification
            ? Learner.misspelled(labels, task.classes())
            : Optional.empty();
    if (misspelled.isPresent()) {
      throw new BadInputException(file + ": " + misspelled.get());
    }

    if (!strange.isEmpty()) {
      progress.warn(
          "%d labels, such as %s, %s; they count as its mistakes"
              .formatted(strange.size(), quote(strange.get(0)), task.strayInWords()));
    }
  }
}
