package dev.mutarank.app.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.quality.Interval;
import dev.mutarank.streams.quality.Quality;
import dev.mutarank.streams.quality.QualityReport;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "quality",
    description = "Show how accurate the model is, per time window and model version.")
public final class QualityCommand extends ConsoleCommand {
  private static final int SHOWN_WINDOWS = 14;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  @Option(names = "--json", description = "Print every window and class as JSON.")
  private boolean json;

  @Mixin private WaitOption wait;
  @Mixin private KafkaOptions kafka;

  @Override
  protected void run(Terminal terminal) throws InterruptedException {

    wait.awaitPipeline(kafka.deployment(), terminal);
    QualityReport report = QualityReport.snapshot(kafka.deployment());
    if (json) {
      terminal.print("%s", new String(Json.bytes(report), UTF_8));
    } else if (report.windows().isEmpty()) {
      terminal.print("No input has been scored yet. Add some with 'mutarank send --inputs'.");
    } else {
      showWindows(report, terminal);
      report.totals().forEach(total -> showClasses(total, terminal));
    }
  }

  /** Such as "91.2% (85.0 to 95.1)". */
  public static String text(@Nullable Interval share) {
    return share == null
        ? Quality.TOO_FEW_LABELS
        : String.format(
            Locale.ROOT,
            "%.1f%% (%.1f to %.1f)",
            100 * share.value(),
            100 * share.low(),
            100 * share.high());
  }

  private static void showWindows(QualityReport report, Terminal terminal) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "from (UTC)",
            "model",
            "inputs",
            "audits labeled",
            "accuracy (95% interval)",
            "label-free",
            "drift"));
    report.windows().stream()
        .skip(Math.max(0, report.windows().size() - SHOWN_WINDOWS))
        .forEach(window -> rows.add(row(TIME.format(Instant.ofEpochMilli(window.from())), window)));
    report.totals().forEach(total -> rows.add(row("all windows", total)));
    terminal.table(rows, Set.of(2, 3, 5));
    if (report.totals().stream().anyMatch(total -> total.accuracy() == null)) {
      terminal.print(
          "An accuracy needs 30 labeled audit items, and four fifths of those drawn; 'mutarank queue --audits' lists those that wait.");
      terminal.print(
          "To draw more of the inputs to come, raise --label-share or --audit-share of 'mutarank run'.");
    }
  }

  private static List<String> row(String from, Quality quality) {
    Double labelFree = quality.labelFreeAccuracy();
    return List.of(
        from,
        model(quality),
        String.format(Locale.ROOT, "%,d", quality.inputs()),
        quality.labeled() + " of " + quality.audits(),
        text(quality.accuracy()),
        labelFree == null ? "" : String.format(Locale.ROOT, "%.1f%%", 100 * labelFree),
        quality.drift());
  }

  private static void showClasses(Quality total, Terminal terminal) {
    if (total.classes().stream().anyMatch(one -> one.precision() != null)) {
      List<List<String>> rows = new ArrayList<>(List.of(List.of("class", "precision", "recall")));
      total
          .classes()
          .forEach(one -> rows.add(List.of(one.name(), text(one.precision()), text(one.recall()))));
      terminal.print("");
      terminal.print("Model %s, all windows:", model(total));
      terminal.table(rows, Set.of());
    }
  }

  private static String model(Quality quality) {
    return (quality.modelVersion().isEmpty() ? "" : quality.modelVersion() + " in ")
        + quality.bundle();
  }
}
