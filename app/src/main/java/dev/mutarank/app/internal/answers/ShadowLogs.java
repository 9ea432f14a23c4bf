package dev.mutarank.app.internal.answers;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.compare.internal.ModelComparison;
import dev.mutarank.engine.compare.internal.Paired;
import dev.mutarank.engine.kind.internal.LogFile;
import dev.mutarank.engine.quality.internal.Standing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Two models' logs, joined by id. */
final class ShadowLogs {
  private static final int FEWEST_TO_TELL = 20;

  private final Log champion;
  private final Log challenger;
  private final GivenLabels labels;
  private final List<Paired> pairs;
  private final List<Paired> differing;

  ShadowLogs(Log champion, Log challenger, GivenLabels labels) {
    this.champion = champion;
    this.challenger = challenger;
    this.labels = labels;
    pairs =
        champion.ids().stream()
            .filter(challenger.ids()::contains)
            .sorted()
            .map(id -> new Paired(id, champion.answer(id), challenger.answer(id), labels.of(id)))
            .toList();
    differing = Paired.inOrder(pairs.stream().filter(Paired::differs).toList());
  }

  Log champion() {
    return champion;
  }

  /** The files must be about the same inputs, and read alike. */
  void check(boolean trusted, Progress progress) {
    LogFile first = champion.file();
    LogFile second = challenger.file();
    int larger = Math.max(champion.ids().size(), challenger.ids().size());
    if (pairs.isEmpty()
        || ((first.lacksIds() || second.lacksIds())
            && (first.rows() != second.rows()
                || pairs.size() < Math.min(champion.ids().size(), challenger.ids().size())))) {
      throw new BadInputException(
          Wording.format(
              "%s and %s do not answer the same inputs: they have %,d and %,d rows, and %,d ids in common; give both the same ids, or name their column with --id-column",
              first.path(), second.path(), first.rows(), second.rows(), pairs.size()));
    }
    if (pairs.size() < larger) {
      progress.warn(
          Wording.format(
              "the answer is about the %,d inputs that both models answered; one of the files has %,d",
              pairs.size(), larger));
    }
    if (!trusted
        && pairs.size() >= FEWEST_TO_TELL
        && champion instanceof ClassLog one
        && challenger instanceof ClassLog other
        && areOpposed(one, other)) {
      throw new BadInputException(
          Wording.format(
              "as read, the models differ on %.0f%% of the inputs; check that both files order and name the classes alike, and that their ids mean the same inputs. If they really do, add --trust-answers",
              100.0 * differing.size() / pairs.size()));
    }
    labels.checkIds(
        id -> champion.ids().contains(id) || challenger.ids().contains(id), pairs.size(), progress);
  }

  ModelComparison.Sample sample() {
    List<Paired> labeled = pairs.stream().filter(Paired::isLabeled).toList();
    return new ModelComparison.Sample(
        pairs.size(),
        differing.size(),
        labels.random() ? differing.stream().filter(Paired::isLabeled).toList() : differing,
        !labels.random(),
        labeled,
        labels.random() || Standing.isNearlyAll(labeled.size(), pairs.size())
            ? labeled
            : List.of());
  }

  /** In the order in which they count. */
  Stream<Paired> unlabeledDisagreements() {
    return differing.stream().filter(pair -> !pair.isLabeled());
  }

  /**
   * Whether they mostly differ, and agree hardly more than unrelated answers would. Thresholds may
   * part them on purpose, so the top classes count.
   */
  private boolean areOpposed(ClassLog one, ClassLog other) {
    Map<Integer, Integer> firsts = new HashMap<>();
    Map<Integer, Integer> seconds = new HashMap<>();
    double agreeing = 0;
    for (Paired pair : pairs) {
      int first = requireNonNull(one.byId().get(pair.id())).likeliest();
      int second = requireNonNull(other.byId().get(pair.id())).likeliest();
      firsts.merge(first, 1, Integer::sum);
      seconds.merge(second, 1, Integer::sum);
      agreeing += first == second ? 1.0 / pairs.size() : 0;
    }
    double byChance =
        firsts.entrySet().stream()
                .mapToDouble(top -> (double) top.getValue() * seconds.getOrDefault(top.getKey(), 0))
                .sum()
            / pairs.size()
            / pairs.size();
    return agreeing < 0.5 && agreeing < byChance + 0.05;
  }
}
