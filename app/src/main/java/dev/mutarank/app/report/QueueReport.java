package dev.mutarank.app.report;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.report.internal.HtmlFile;
import dev.mutarank.app.report.internal.LineChart;
import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.rank.Ranked;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes what a ranking promises, as one HTML file. It needs no labels: scores are taken at their
 * word.
 */
public final class QueueReport {
  private static final String TEMPLATE = "dev/mutarank/app/report/queue.mustache";
  private static final int SHOWN = 25;
  private static final int CLASSES = 12;
  private static final int RANGES = 8;

  private QueueReport() {}

  public static Path file(Path folder) {
    return folder.resolve("queue.html");
  }

  /** {@code queue} is in order, and not empty. */
  public static void write(List<Ranked> queue, String title, Path folder) {
    write(queue, Ranked::predicted, title, folder);
  }

  /** As above, for answers that are numbers, and so are grouped in ranges. */
  public static void writeForNumbers(List<Ranked> queue, String title, Path folder) {
    double[] sorted =
        queue.stream().map(Ranked::predicted).mapToDouble(Double::parseDouble).sorted().toArray();
    NavigableSet<Double> starts =
        IntStream.range(0, RANGES)
            .mapToObj(range -> sorted[sorted.length * range / RANGES])
            .collect(Collectors.toCollection(TreeSet::new));
    write(queue, line -> range(starts, Double.parseDouble(line.predicted())), title, folder);
  }

  private static String range(NavigableSet<Double> starts, double answer) {
    Double end = starts.higher(answer);
    return shortly(requireNonNull(starts.floor(answer)))
        + (end == null ? " and more" : " to " + shortly(end));
  }

  private static String shortly(double number) {
    return BigDecimal.valueOf(number)
        .round(new MathContext(4))
        .stripTrailingZeros()
        .toPlainString();
  }

  private static void write(
      List<Ranked> queue, Function<Ranked, String> group, String title, Path folder) {
    double[] found = new double[queue.size() + 1];
    IntStream.range(0, queue.size())
        .forEach(place -> found[place + 1] = found[place] + queue.get(place).score());
    double all = Math.max(Double.MIN_NORMAL, found[queue.size()]);
    Map<String, Object> page =
        Map.of(
            "title",
            title,
            "summary",
            Wording.format(
                "By their scores, the model is wrong on about %,.0f of these %,d inputs (%.1f%%).",
                all, queue.size(), 100 * all / queue.size()),
            "budgets",
            IntStream.of(1, 5, 10, 20).mapToObj(percent -> budget(percent, found, all)).toList(),
            "curve",
            curve(found, all),
            "classes",
            classes(queue, group),
            "costs",
            queue.stream().anyMatch(line -> line.expectedCost() > 0),
            "rows",
            IntStream.range(0, Math.min(SHOWN, queue.size()))
                .mapToObj(place -> row(place, queue.get(place)))
                .toList());
    HtmlFile.write(file(folder), TEMPLATE, page);
  }

  private static int labels(int percent, double[] found) {
    return (int) Math.ceil(percent / 100.0 * (found.length - 1));
  }

  private static Map<String, String> budget(int percent, double[] found, double all) {
    int labels = labels(percent, found);
    return Map.of(
        "name", Wording.format("Label the first %d%% (%,d)", percent, labels),
        "mistakes", Wording.format("%,.0f", found[labels]),
        "note",
            Wording.format("mistakes; %,.0f in a random order", all * labels / (found.length - 1)));
  }

  private static LineChart curve(double[] found, double all) {
    return LineChart.of(
        "Mistakes expected as you label",
        "Inputs labeled",
        "Mistakes found",
        1,
        List.of(
            Charts.curve(
                "this order", "own", percent -> Math.min(1, found[labels(percent, found)] / all)),
            Charts.curve("random order", "chance", percent -> percent / 100.0)));
  }

  private static List<Map<String, String>> classes(
      List<Ranked> queue, Function<Ranked, String> group) {
    return queue.stream()
        .collect(
            Collectors.groupingBy(group, TreeMap::new, Collectors.summarizingDouble(Ranked::score)))
        .entrySet()
        .stream()
        .sorted(Comparator.comparingDouble(answer -> -answer.getValue().getSum()))
        .limit(CLASSES)
        .map(
            answer ->
                Map.of(
                    "name", answer.getKey(),
                    "inputs", Wording.format("%,d", answer.getValue().getCount()),
                    "mistakes", Wording.format("%,.0f", answer.getValue().getSum()),
                    "share", Wording.format("%.1f%%", 100 * answer.getValue().getAverage())))
        .toList();
  }

  private static Map<String, Object> row(int place, Ranked line) {
    return Map.of(
        "rank",
        place + 1,
        "id",
        line.id(),
        "score",
        Wording.format("%.3f", line.score()),
        "cost",
        Wording.format(line.expectedCost() < 1 ? "%.3f" : "%,.2f", line.expectedCost()),
        "predicted",
        line.predicted(),
        "reason",
        line.reason());
  }
}
