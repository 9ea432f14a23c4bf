package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.evaluate.internal.Rounds;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.rank.Features;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The mistakes that replays in rounds find under each order, one replay per seed. */
final class Finds {
  static final double BUDGET = 0.05;
  private static final int ROUNDS = 20;

  private final IntSummaryStatistics confidence = new IntSummaryStatistics();
  private final IntSummaryStatistics frozen = new IntSummaryStatistics();
  private final IntSummaryStatistics learning = new IntSummaryStatistics();
  private final StringJoiner bySeed = new StringJoiner(", ");
  private int labels;

  static Rounds rounds(
      Bundle bundle, List<Features> inputs, Map<String, String> truth, double budget) {
    return Rounds.of(inputs, truth, bundle.task(), ROUNDS, budget);
  }

  /** Writes a random {@code count} of the labels to a file. */
  static Path someLabels(Map<String, String> labels, int count, int seed) throws IOException {
    Path file = Scratch.temporaryFile(".csv");
    CsvOutput.write(
        file,
        List.of("id", "label"),
        Seeds.sample(List.copyOf(labels.entrySet()), count, Seeds.stream(seed, "labels")).stream()
            .map(label -> List.of(label.getKey(), label.getValue())));
    return file;
  }

  static List<Features> shuffled(List<Features> inputs, int seed) {
    return new ArrayList<>(Seeds.sample(inputs, inputs.size(), Seeds.stream(seed, "arrival")));
  }

  /** Times each input by its place. */
  static List<Features> timed(List<Features> arrivals) {
    return IntStream.range(0, arrivals.size())
        .mapToObj(place -> arrivals.get(place).with(arrivals.get(place).vector(), place))
        .toList();
  }

  /** Adds a replay without Kafka. {@code rescored} is as for {@link Rounds#learning}. */
  void add(Bundle bundle, Rounds rounds, Function<Map<String, String>, List<Features>> rescored) {
    add(bundle, rounds, rounds.learning(bundle, rescored, Progress.SILENT).total());
  }

  /** Adds a replay in which learning found so many. The other two orders need no broker. */
  void add(Bundle bundle, Rounds rounds, int learned) {
    labels = rounds.count() * rounds.labelsEach();
    confidence.accept(rounds.frozen(Features::doubt).total());
    frozen.accept(rounds.frozen(bundle.ranker().load(bundle.featurizer())).total());
    learning.accept(learned);
    bySeed.add(String.valueOf(learned));
  }

  /** The labels spent, then the mean found by confidence, frozen and learning. */
  List<String> means() {
    return DoubleStream.of(
            labels, confidence.getAverage(), frozen.getAverage(), learning.getAverage())
        .mapToObj("%,.0f"::formatted)
        .toList();
  }

  String bySeed() {
    return bySeed.toString();
  }

  String change() {
    return "%+.1f%%".formatted(100 * (learning.getAverage() / frozen.getAverage() - 1));
  }
}
