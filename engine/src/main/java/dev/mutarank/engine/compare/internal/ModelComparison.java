package dev.mutarank.engine.compare.internal;

import dev.mutarank.engine.quality.Interval;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Checked;
import dev.mutarank.engine.task.internal.Measures;
import dev.mutarank.engine.task.internal.Task;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a challenger beats the champion.
 *
 * @param verdict "better", "worse" or "not yet known"
 * @param measure "accuracy", or "cost" where mistakes have costs
 * @param difference the challenger's gain per input, on inputs like these: accuracy won, or cost
 *     saved
 * @param exactDifference the same on these very inputs; null until every disagreement has a label
 * @param labels the labeled disagreements that count, because they were drawn at random
 * @param otherLabels those that do not
 * @param fixed how many labeled disagreements the challenger alone gets right, and {@code broken}
 *     the champion alone
 * @param history the difference as labels came
 * @param championMeasures empty unless labels stand for all inputs, as is {@code
 *     challengerMeasures}
 */
public record ModelComparison(
    int format,
    String champion,
    String challenger,
    long inputs,
    long disagreements,
    String verdict,
    String measure,
    Interval difference,
    @Nullable Double exactDifference,
    int labels,
    int otherLabels,
    int fixed,
    int broken,
    List<Change> fixes,
    List<Change> breaks,
    List<Step> history,
    Measures championMeasures,
    Measures challengerMeasures) {
  public static final int FORMAT = 1;
  public static final String COST = "cost";

  private static final int HISTORY = 50;
  private static final int MOST_CHANGES = 10;
  private static final int EXAMPLES = 3;

  /** Labeled inputs that went the same way, with the ids of some. */
  public record Change(
      String label, String champion, String challenger, int count, List<String> examples) {}

  public record Step(int labels, Interval difference) {}

  /**
   * What is known of the inputs that both models answered.
   *
   * @param drawn the first disagreements in their random order, labeled or not
   * @param ordered false if they are a sample that the user drew
   * @param labeled every labeled input
   * @param representative those labeled inputs that stand for all, if any do
   */
  public record Sample(
      long inputs,
      long disagreements,
      List<Paired> drawn,
      boolean ordered,
      List<Paired> labeled,
      List<Paired> representative) {
    /** The disagreements to label next. */
    public List<Paired> next(int count) {
      return drawn.stream().filter(pair -> !pair.isLabeled()).limit(count).toList();
    }
  }

  public static ModelComparison of(Task task, String champion, String challenger, Sample sample) {
    double unit =
        sample.drawn().stream()
            .mapToDouble(pair -> task.stake(pair.champion(), pair.challenger()))
            .max()
            .orElse(task.largestCost());
    Duel duel = Duel.of(task, unit, sample.drawn(), sample.ordered());
    List<Paired> differing = sample.labeled().stream().filter(Paired::differs).toList();
    double inputs = Math.max(1, sample.inputs());
    Double exact =
        differing.size() == sample.disagreements()
            ? differing.stream().mapToDouble(pair -> pair.gain(task)).sum() / inputs
            : null;
    List<Step> history =
        history(duel, sample.ordered() ? HISTORY : 1, unit * sample.disagreements() / inputs);
    Step last = history.get(history.size() - 1);
    List<Paired> fixes =
        differing.stream()
            .filter(
                pair ->
                    !task.isWrong(pair.challenger(), pair.label())
                        && task.isWrong(pair.champion(), pair.label()))
            .toList();
    List<Paired> breaks =
        differing.stream()
            .filter(
                pair ->
                    !task.isWrong(pair.champion(), pair.label())
                        && task.isWrong(pair.challenger(), pair.label()))
            .toList();
    return new ModelComparison(
        FORMAT,
        champion,
        challenger,
        sample.inputs(),
        sample.disagreements(),
        verdict(duel, exact),
        task.hasCosts() ? COST : "accuracy",
        last.difference(),
        exact,
        last.labels(),
        Math.max(0, differing.size() - last.labels()),
        fixes.size(),
        breaks.size(),
        changes(fixes),
        changes(breaks),
        history,
        measures(task, sample, Paired::champion),
        measures(task, sample, Paired::challenger));
  }

  /** The rare duel that an unlucky start decided gives way to complete labels. */
  private static String verdict(Duel duel, @Nullable Double exact) {
    String verdict = duel.verdict();
    return exact == null
            || verdict.equals(exact > 0 ? Duel.BETTER : exact < 0 ? Duel.WORSE : Duel.UNKNOWN)
        ? verdict
        : Duel.UNKNOWN;
  }

  private static List<Step> history(Duel duel, int steps, double scale) {
    IntFunction<Interval> intervals = duel.intervals();
    return IntStream.rangeClosed(0, steps)
        .map(point -> point * duel.length() / steps)
        .distinct()
        .mapToObj(seen -> new Step(duel.labels(seen), scaled(intervals.apply(seen), scale)))
        .toList();
  }

  private static Interval scaled(Interval mean, double scale) {
    // Adding zero turns a negative zero into a plain one.
    return new Interval(
        scale * mean.value() + 0.0, scale * mean.low() + 0.0, scale * mean.high() + 0.0);
  }

  private static List<Change> changes(List<Paired> pairs) {
    return pairs.stream()
        .collect(
            Collectors.groupingBy(
                pair -> List.of(pair.label(), pair.champion().text(), pair.challenger().text()),
                Collectors.mapping(Paired::id, Collectors.toList())))
        .entrySet()
        .stream()
        .map(
            way ->
                new Change(
                    way.getKey().get(0),
                    way.getKey().get(1),
                    way.getKey().get(2),
                    way.getValue().size(),
                    way.getValue().stream().sorted().limit(EXAMPLES).toList()))
        .sorted(
            Comparator.comparingInt(Change::count)
                .reversed()
                .thenComparing(change -> change.examples().get(0)))
        .limit(MOST_CHANGES)
        .toList();
  }

  private static Measures measures(Task task, Sample sample, Function<Paired, Answer> model) {
    return task.measure(
        sample.representative().stream()
            .map(pair -> new Checked(model.apply(pair), pair.label(), 1))
            .toList());
  }
}
