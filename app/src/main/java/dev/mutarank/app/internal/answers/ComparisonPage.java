package dev.mutarank.app.internal.answers;

import dev.mutarank.app.report.internal.LineChart;
import dev.mutarank.app.report.internal.Page;
import dev.mutarank.app.report.internal.Table;
import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.compare.internal.Duel;
import dev.mutarank.engine.compare.internal.ModelComparison;
import dev.mutarank.engine.quality.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Says whether a challenger is better. */
record ComparisonPage(ModelComparison result) {
  private static final String TITLE = "Is the challenger better?";

  static Page ofFiles(ModelComparison result) {
    return new ComparisonPage(result)
        .page(
            "--budget 100 --out next.csv lists the next ones; give them back as one more --labels. If your labels are a uniform sample, add --random-labels.",
            "");
  }

  static Page ofLive(List<ModelComparison> all) {
    if (all.isEmpty()) {
      return Page.saying(
          TITLE,
          "No challenger has answered yet. Add its answers with 'mutarank send --challenger', or compare two files with --predictions and --challenger.");
    }
    List<Page> pages =
        all.stream()
            .map(
                one ->
                    new ComparisonPage(one)
                        .page(
                            "They are handed out as audit items, and --budget 100 --out next.csv lists them.",
                            all.size() == 1
                                ? ""
                                : ", for " + one.challenger() + " against " + one.champion()))
            .toList();
    return new Page(
        TITLE,
        pages.stream().flatMap(page -> page.summary().stream()).toList(),
        all.size() == 1 ? pages.get(0).cards() : List.of(),
        pages.stream().flatMap(page -> page.sections().stream()).toList());
  }

  private Page page(String howToLabel, String whose) {
    List<Page.Section> sections = new ArrayList<>();
    if (result.history().size() > 2) {
      sections.add(
          Page.Section.of(
              "As labels came" + whose,
              "The bounds hold however often one looks. The verdict falls when both are on one side of zero.",
              history()));
    }
    sections.add(changes("What it fixes" + whose, result.fixes()));
    sections.add(changes("What it breaks" + whose, result.breaks()));
    sections.add(measures(whose));
    return new Page(TITLE, summary(howToLabel), cards(), sections);
  }

  private List<String> summary(String howToLabel) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Verdict: %s (the challenger %s against %s)."
            .formatted(result.verdict(), result.challenger(), result.champion()));
    if (result.disagreements() == 0) {
      lines.add(
          Wording.format(
              "They give the same answer for all %,d inputs, so no label can tell them apart.",
              result.inputs()));
      return lines;
    }
    lines.add(
        Wording.format(
            "They differ on %,d of %,d inputs (%s), and %,d of those have labels that count.",
            result.disagreements(),
            result.inputs(),
            Wording.percent((double) result.disagreements() / result.inputs()),
            result.labels()));
    Interval difference = result.difference();
    lines.add(
        result.labels() == 0
            ? "So far the challenger's %s may be anything from %s to %s."
                .formatted(gain(), signed(difference.low()), signed(difference.high()))
            : "The challenger's %s is %s, and with 95%% confidence from %s to %s."
                .formatted(
                    gain(),
                    signed(difference.value()),
                    signed(difference.low()),
                    signed(difference.high())));
    if (result.fixed() + result.broken() > 0) {
      lines.add(
          Wording.format(
              "Of all labeled inputs, it fixes %,d and breaks %,d.",
              result.fixed(), result.broken()));
    }
    if (result.exactDifference() != null) {
      lines.add(
          "On these very inputs its %s is exactly %s.%s"
              .formatted(
                  isCost() ? "saving" : "gain",
                  signed(result.exactDifference()),
                  isOpen() ? " That could be chance; only more inputs can decide." : ""));
    } else if (isOpen()) {
      if (result.otherLabels() > 0) {
        lines.add(
            Wording.format(
                "%,d more labeled disagreements do not count until those before them in that order have labels.",
                result.otherLabels()));
      }
      lines.add("Label more disagreements. " + howToLabel);
    }
    return lines;
  }

  private List<Page.Card> cards() {
    Interval difference = result.difference();
    return List.of(
        new Page.Card(
            "Verdict", result.verdict(), Wording.format("after %,d labels", result.labels())),
        new Page.Card(
            isCost() ? "Cost saved per input" : "Accuracy, in points",
            result.labels() == 0 ? "?" : signed(difference.value()),
            signed(difference.low()) + " to " + signed(difference.high())),
        new Page.Card("Fixes", Wording.count(result.fixed()), "labeled inputs"),
        new Page.Card("Breaks", Wording.count(result.broken()), "labeled inputs"));
  }

  private LineChart history() {
    return LineChart.spanning(
        "The challenger's gain",
        "Labels",
        isCost() ? "Cost saved per input" : "Accuracy gained",
        !isCost(),
        List.of(
            line("no difference", "chance", any -> 0),
            line("at least", "baseline", Interval::low),
            line("at most", "rival", Interval::high),
            line("estimate", "own", Interval::value)));
  }

  private LineChart.Series line(String name, String style, ToDoubleFunction<Interval> value) {
    return new LineChart.Series(
        name,
        style,
        result.history().stream()
            .map(
                step ->
                    new LineChart.Point(step.labels(), value.applyAsDouble(step.difference()), 0))
            .toList());
  }

  private static Page.Section changes(String heading, List<ModelComparison.Change> changes) {
    Table table =
        new Table("label", "champion says", "challenger says", "#labeled inputs", "such as");
    changes.forEach(
        one ->
            table.row(
                one.label(),
                one.champion(),
                one.challenger(),
                Wording.count(one.count()),
                String.join(", ", one.examples())));
    return Page.Section.printed(heading, "The commonest changes among the labeled inputs.", table);
  }

  private Page.Section measures(String whose) {
    Table table = new Table("measure", "#champion", "#challenger");
    Map<String, Double> others = result.challengerMeasures().inWords();
    result
        .championMeasures()
        .inWords()
        .forEach(
            (name, value) -> {
              if (others.containsKey(name)) {
                table.row(
                    name, Wording.format("%.3f", value), Wording.format("%.3f", others.get(name)));
              }
            });
    return Page.Section.printed(
        "Other figures, " + result.championMeasures().about() + whose,
        "On the labeled inputs. These figures have no part in the verdict.",
        table);
  }

  private boolean isOpen() {
    return result.verdict().equals(Duel.UNKNOWN);
  }

  private boolean isCost() {
    return result.measure().equals(ModelComparison.COST);
  }

  private String gain() {
    return isCost() ? "saving in cost per input" : "gain in accuracy, in percentage points,";
  }

  private String signed(double gain) {
    return isCost() ? Wording.format("%+.3g", gain == 0 ? 0 : gain) : Wording.signed(100 * gain, 2);
  }
}
