package dev.mutarank.app.internal.demo;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.demo.DemoFiles;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.rank.Ranked;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Shows the demo's first queue beside the truth. */
final class DemoRanking {
  private static final int SHOWN = 10;

  private DemoRanking() {}

  static void show(List<Ranked> queue, DemoFiles files, Terminal terminal) {
    List<List<String>> head =
        new ArrayList<>(List.of(List.of("rank", "class", "score", "model says", "truth", "why")));
    queue.stream()
        .limit(SHOWN)
        .forEach(
            line ->
                head.add(
                    List.of(
                        String.valueOf(head.size()),
                        line.id().substring(line.id().lastIndexOf('.') + 1),
                        String.format(Locale.ROOT, "%.3f", line.score()),
                        line.predicted(),
                        requireNonNull(files.truth().get(line.id())),
                        line.reason().split(";", 2)[0])));
    terminal.print("");
    terminal.print("The head of the labeling queue:");
    terminal.table(head, Set.of(0, 2));

    Predicate<Ranked> wrong = line -> !line.predicted().equals(files.truth().get(line.id()));
    long mistakes = queue.stream().filter(wrong).count();
    int budget = queue.size() / 10;
    Stream<Ranked> byConfidence =
        queue.stream().sorted(Comparator.comparing(line -> files.confidence().get(line.id())));
    terminal.print("");
    terminal.print(
        "The model is wrong on %,d of %,d classes. Labeling the first 10%% (%,d) finds:",
        mistakes, queue.size(), budget);
    terminal.table(
        List.of(
            found("mutarank", queue.stream().limit(budget).filter(wrong).count(), mistakes),
            found(
                "the model's own confidence",
                byConfidence.limit(budget).filter(wrong).count(),
                mistakes),
            found(
                "random order, on average",
                Math.round((double) mistakes * budget / queue.size()),
                mistakes)),
        Set.of(1, 2));
  }

  private static List<String> found(String order, long found, long mistakes) {
    return List.of(
        order, found + " mistakes", Math.round(100.0 * found / Math.max(1, mistakes)) + "%");
  }
}
