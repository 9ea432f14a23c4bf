package dev.mutarank.app.report;

import static dev.mutarank.app.report.internal.Wording.format;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.app.report.internal.HtmlFile;
import dev.mutarank.engine.evaluate.CoverageSweep;
import dev.mutarank.engine.evaluate.Estimate;
import dev.mutarank.engine.evaluate.Evaluation;
import dev.mutarank.engine.evaluate.Measure;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.rank.Methods;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes an evaluation as JSON, and as one HTML file that loads nothing else. The template escapes
 * all text.
 */
public final class Report {
  private static final String TEMPLATE = "dev/mutarank/app/report/report.mustache";
  private static final int CONFUSIONS = 10;

  private record Row(List<String> cells) {}

  private record Card(String name, String style, String labels, String note) {}

  private record MethodRow(boolean own, String name, String description, List<String> cells) {}

  private record FamilyRow(String name, int mutants, String kills, String alone, String adds) {}

  private record ConfusionRow(Evaluation.Confusion pair, long countWidth, long foundWidth) {}

  private Report() {}

  /** The HTML file, then the JSON file. */
  public static List<Path> files(Path folder) {
    return List.of(folder.resolve("report.html"), folder.resolve("report.json"));
  }

  public static void write(Evaluation evaluation, String title, Path folder) {
    write(evaluation, List.of(), title, folder);
  }

  public static void write(
      Evaluation evaluation, List<Gallery> galleries, String title, Path folder) {
    HtmlFile.write(files(folder).get(0), TEMPLATE, page(evaluation, galleries, title));
    AtomicFile.write(
        files(folder).get(1),
        out ->
            out.write(
                new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsBytes(evaluation)));
  }

  /** The names of the skipped methods, under each reason. */
  public static Map<String, String> skippedByReason(Evaluation evaluation) {
    Map<String, String> names = new TreeMap<>();
    evaluation
        .skipped()
        .forEach((name, reason) -> names.merge(reason, name, (first, next) -> first + ", " + next));
    return names;
  }

  /** The baseline's name, and what it is. Where all its scores tie, it is no confidence. */
  public static String baseline(Evaluation evaluation) {
    return evaluation.baseline()
        + (evaluation
                .result(evaluation.baseline())
                .measure(Measure.AUROC)
                .equals(new Estimate(0.5, 0.5, 0.5))
            ? ", which here is just the order of the ids, since the model gives no confidence"
            : ", the best confidence score here");
  }

  private static Map<String, Object> page(
      Evaluation evaluation, List<Gallery> galleries, String title) {
    List<List<String>> table = MethodTable.rows(evaluation);
    Charts charts = new Charts(evaluation);
    return Map.ofEntries(
        Map.entry("title", title),
        Map.entry("bundle", evaluation.bundle()),
        Map.entry(
            "summary",
            format(
                "The model is wrong on %,d of %,d labeled inputs (%.1f%%).",
                evaluation.mistakes(),
                evaluation.inputs(),
                100.0 * evaluation.mistakes() / evaluation.inputs())),
        Map.entry("method", evaluation.method()),
        Map.entry("baseline", baseline(evaluation)),
        Map.entry("ceiling", format("%.3f", evaluation.ceiling())),
        Map.entry("budget", evaluation.budget()),
        Map.entry("resamples", format("%,d", evaluation.resamples())),
        Map.entry("hasCosts", !evaluation.costs().isEmpty()),
        Map.entry("costHeader", MethodTable.costs(evaluation).get(0)),
        Map.entry("costs", MethodTable.costs(evaluation).stream().skip(1).map(Row::new).toList()),
        Map.entry("galleries", galleries),
        Map.entry("learning", evaluation.learning().stream().map(GoalSection::ofRounds).toList()),
        Map.entry("goals", evaluation.goals().stream().map(GoalSection::of).toList()),
        Map.entry("hasCoverage", !evaluation.coverage().isEmpty()),
        Map.entry("sweepChart", charts.coverage()),
        Map.entry("sweep", evaluation.coverage().stream().map(Report::sweep).toList()),
        Map.entry("halves", halves(evaluation)),
        Map.entry("curves", charts.mistakesFound()),
        Map.entry("reliability", charts.reliability()),
        Map.entry("header", table.get(0)),
        Map.entry("rows", table.stream().skip(1).map(row -> method(row, evaluation)).toList()),
        Map.entry(
            "skipped",
            skippedByReason(evaluation).entrySet().stream()
                .map(reason -> reason.getValue() + ": " + reason.getKey())
                .toList()),
        Map.entry(
            "families",
            evaluation.families().stream().map(family -> family(family, evaluation)).toList()),
        Map.entry("hasConfusions", !evaluation.confusions().isEmpty()),
        Map.entry("confusions", confusions(evaluation)));
  }

  private static Row sweep(CoverageSweep one) {
    List<String> cells = new ArrayList<>(List.of(String.valueOf(one.threshold())));
    Stream.of(one.meanOnRight(), one.meanOnWrong(), one.unionOnRight(), one.unionOnWrong())
        .forEach(share -> cells.add(format("%.1f%%", 100 * share)));
    cells.add(format("%.3f", one.apfd()));
    return new Row(cells);
  }

  private static MethodRow method(List<String> row, Evaluation evaluation) {
    String name = row.get(0);
    String description = evaluation.result(name).description();
    return new MethodRow(
        name.equals(evaluation.method()), name, description, row.subList(1, row.size()));
  }

  private static FamilyRow family(Evaluation.Family family, Evaluation evaluation) {
    boolean withContext =
        family.name().equals(Group.MODEL_FAMILY) && evaluation.method().equals(Methods.DEFAULT);
    boolean unused = family.adds().equals(new Estimate(0, 0, 0));
    return new FamilyRow(
        family.name() + (withContext ? ", with any label context" : ""),
        family.mutants(),
        format("%.1f%%", 100 * family.killRate()),
        format("%.3f", family.alone()),
        unused ? "not used" : MethodTable.signed(family.adds()));
  }

  /** Labels needed to find half the mistakes. */
  private static List<Card> halves(Evaluation evaluation) {
    List<Card> cards = new ArrayList<>();
    for (String name : Stream.of(evaluation.method(), evaluation.baseline()).distinct().toList()) {
      Estimate labels = evaluation.result(name).measure(Measure.LABELS_TO_HALF);
      String interval = format("95%% interval: %,.0f to %,.0f", labels.low(), labels.high());
      cards.add(card(name, cards.isEmpty() ? "own" : "baseline", labels.value(), interval));
    }
    int half = (evaluation.mistakes() + 1) / 2;
    double byChance = half * (evaluation.inputs() + 1.0) / (evaluation.mistakes() + 1);
    cards.add(card("random order", "chance", byChance, "on average"));
    cards.add(card("ideal order", "ideal", half, "every label a mistake"));
    return cards;
  }

  private static Card card(String name, String style, double labels, String note) {
    return new Card(name, style, format("%,.0f", labels), note);
  }

  private static List<ConfusionRow> confusions(Evaluation evaluation) {
    double most =
        evaluation.confusions().stream().mapToInt(Evaluation.Confusion::count).max().orElse(1);
    return evaluation.confusions().stream()
        .limit(CONFUSIONS)
        .map(
            pair ->
                new ConfusionRow(
                    pair,
                    Math.round(100 * pair.count() / most),
                    Math.round(100.0 * pair.found() / pair.count())))
        .toList();
  }
}
