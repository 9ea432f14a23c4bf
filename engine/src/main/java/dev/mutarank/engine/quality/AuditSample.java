package dev.mutarank.engine.quality;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Predicate;

/**
 * Estimates a model's quality from audit items, which were drawn with known chances.
 *
 * <p>Each item stands for one over its chance, scaled so that the items of a predicted class add up
 * to that class's inputs. Intervals are exact binomial ones on Kish's effective sample size. Labels
 * may be missing for a reason, so the intervals count every missing one both as right and as wrong.
 */
public final class AuditSample {
  private static final int FEWEST_LABELS = 30;
  private static final int FEWEST_PER_CLASS = 10;
  private static final double MOST_UNKNOWN = 0.2;

  private final Map<String, Long> inputs;
  private final List<Weighted> labeled;

  /**
   * One audit item.
   *
   * @param label empty while it has none
   */
  public record Item(String predicted, double chance, String label) {}

  private record Weighted(String predicted, String label, double weight) {}

  /** {@code inputs} counts all inputs that the items were drawn from, by predicted class. */
  public AuditSample(Map<String, Long> inputs, Collection<Item> items) {
    this.inputs = inputs;
    Map<String, Double> drawn = new HashMap<>();
    items.forEach(item -> drawn.merge(item.predicted(), 1 / item.chance(), Double::sum));
    labeled =
        items.stream()
            .filter(item -> !item.label().isEmpty() && inputs.containsKey(item.predicted()))
            .map(
                item ->
                    new Weighted(
                        item.predicted(),
                        item.label(),
                        inputsOf(item.predicted()::equals)
                            / item.chance()
                            / requireNonNull(drawn.get(item.predicted()))))
            .toList();
  }

  /** Empty where there are too few labels, as for the estimates below. */
  public Optional<Interval> accuracy() {
    return share(predicted -> true, item -> item.label().equals(item.predicted()), FEWEST_LABELS);
  }

  public Optional<Interval> precision(String name) {
    return share(name::equals, item -> item.label().equals(name), FEWEST_PER_CLASS);
  }

  /**
   * Takes hits and misses each at the end of its own interval. Misses of a rare class are often
   * absent from a sample, which must not read as a sure recall of one.
   */
  public Optional<Interval> recall(String name) {
    Predicate<String> other = Predicate.not(name::equals);
    double said = inputsOf(name::equals);
    double unsaid = inputsOf(other);
    Optional<Interval> none = Optional.of(new Interval(0, 0, 0));
    Optional<Interval> hits = said == 0 ? none : precision(name);
    Optional<Interval> misses =
        unsaid == 0 ? none : share(other, item -> item.label().equals(name), FEWEST_PER_CLASS);
    if (hits.isEmpty()
        || misses.isEmpty()
        || labeled.stream().filter(item -> item.label().equals(name)).count() < FEWEST_PER_CLASS) {
      return Optional.empty();
    }
    DoubleBinaryOperator recall = (hit, miss) -> said * hit / (said * hit + unsaid * miss);
    return Optional.of(
        new Interval(
            recall.applyAsDouble(hits.get().value(), misses.get().value()),
            recall.applyAsDouble(hits.get().low(), misses.get().high()),
            recall.applyAsDouble(hits.get().high(), misses.get().low())));
  }

  /** Every class that was predicted or given as a label. */
  public SortedSet<String> classes() {
    SortedSet<String> classes = new TreeSet<>(inputs.keySet());
    labeled.forEach(item -> classes.add(item.label()));
    return classes;
  }

  private Optional<Interval> share(
      Predicate<String> predicted, Predicate<Weighted> counts, int fewest) {
    List<Weighted> items =
        labeled.stream().filter(item -> predicted.test(item.predicted())).toList();
    double known = items.stream().mapToDouble(Weighted::weight).sum();
    double unknown = Math.max(0, 1 - known / inputsOf(predicted));
    if (items.size() < fewest || unknown > MOST_UNKNOWN) {
      return Optional.empty();
    }
    double squares = items.stream().mapToDouble(item -> item.weight() * item.weight()).sum();
    double share =
        Math.min(1, items.stream().filter(counts).mapToDouble(Weighted::weight).sum() / known);
    return Optional.of(Interval.binomial(share, known * known / squares).widened(unknown));
  }

  private double inputsOf(Predicate<String> predicted) {
    return inputs.entrySet().stream()
        .filter(count -> predicted.test(count.getKey()))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }
}
