package dev.mutarank.app.internal.answers;

import dev.mutarank.app.report.internal.LineChart;
import dev.mutarank.app.report.internal.Page;
import dev.mutarank.app.report.internal.Table;
import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.quality.Interval;
import dev.mutarank.engine.quality.internal.Standing;
import dev.mutarank.engine.task.internal.Measures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says how good a model is on one set of inputs. */
final class QualityPage {
  static final String TITLE = "How good the model is";

  private QualityPage() {}

  static Page of(Standing standing) {
    List<String> summary = new ArrayList<>(List.of(accuracy(standing)));
    if (standing.accuracy() == null && standing.labels() > standing.auditsLabeled()) {
      summary.add(
          Wording.format(
              "%,d labels are not counted, since they may have been picked. Give audit items as --audits. To judge just the labeled inputs, give only their predictions.",
              standing.labels() - standing.auditsLabeled()));
    }
    if (standing.accuracy() == null) {
      summary.add(
          standing.audits() > 0
              ? Wording.format(
                  "An interval needs %,d more labeled audit items.", standing.labelsNeeded())
              : Wording.format(
                  "An interval needs at least %d labels of randomly drawn inputs: draw some with --draw 100 --out audits.csv, or add --random-labels if yours are a uniform sample.",
                  standing.labelsNeeded()));
    }
    summary.addAll(figures(standing));
    return new Page(TITLE, summary, cards(standing), sections(standing, ""));
  }

  static String accuracy(Standing standing) {
    String inputs = Wording.count(standing.inputs());
    String accuracy = Wording.interval(standing.accuracy());
    return switch (standing.basis()) {
      case Standing.ALL_LABELS ->
          "Accuracy is %s, from the labels of all %s inputs.".formatted(accuracy, inputs);
      case Standing.MOST_LABELS ->
          "Accuracy is %s, whatever the last %s of the %s inputs turn out to be."
              .formatted(accuracy, Wording.count(standing.inputs() - standing.labels()), inputs);
      case Standing.AUDITS ->
          "Accuracy is %s with 95%% confidence, from %s audits of %s inputs."
              .formatted(accuracy, Wording.count(standing.auditsLabeled()), inputs);
      default ->
          standing.labelFreeAccuracy() == null
              ? "Nothing is known yet of the accuracy on these %s inputs.".formatted(inputs)
              : "By the scores alone, accuracy is about %s on %s inputs. Scores can be wrong, above all after drift."
                  .formatted(Wording.percent(standing.labelFreeAccuracy()), inputs);
    };
  }

  /** One sentence, or none. */
  static List<String> figures(Standing standing) {
    Measures measures = standing.measures();
    String figures =
        measures.figures().entrySet().stream()
            .map(one -> Wording.format("%s %.3f", Measures.inWords(one.getKey()), one.getValue()))
            .collect(Collectors.joining(", "));
    return figures.isEmpty()
        ? List.of()
        : List.of(
            Wording.format(
                "%s (%s%s).",
                figures,
                measures.about(),
                standing.basis().equals(Standing.AUDITS) ? "; estimated from the audits" : ""));
  }

  static List<Page.Card> cards(Standing standing) {
    List<Page.Card> cards = new ArrayList<>();
    Interval accuracy = standing.accuracy();
    if (accuracy != null) {
      cards.add(
          new Page.Card(
              "Accuracy",
              Wording.percent(accuracy.value()),
              accuracy.low() == accuracy.high()
                  ? "exact"
                  : Wording.percent(accuracy.low()) + " to " + Wording.percent(accuracy.high())));
    } else if (standing.labelFreeAccuracy() != null) {
      cards.add(
          new Page.Card(
              "Accuracy", Wording.percent(standing.labelFreeAccuracy()), "by the scores alone"));
    }
    standing
        .measures()
        .figures()
        .forEach(
            (name, value) ->
                cards.add(
                    new Page.Card(
                        Measures.inWords(name),
                        Wording.format("%.3f", value),
                        standing.measures().about())));
    return cards;
  }

  /** {@code whose} ends each heading. */
  static List<Page.Section> sections(Standing standing, String whose) {
    Table table =
        new Table(
            "class",
            "#answers",
            "#precision",
            "#recall",
            "#label-free precision",
            "#label-free recall");
    standing.classes().stream()
        .sorted(Comparator.comparingDouble(QualityPage::knownPrecision))
        .forEach(
            one ->
                table
                    .row(
                        one.name(),
                        Wording.count(one.answers()),
                        known(one.precision()),
                        known(one.recall()),
                        Wording.percent(one.labelFreePrecision()),
                        Wording.percent(one.labelFreeRecall()))
                    .bar(1, (double) one.answers() / Math.max(1, standing.inputs())));
    List<Page.Section> sections = new ArrayList<>();
    if (!standing.classes().isEmpty()) {
      sections.add(
          Page.Section.printed(
              "By class" + whose,
              "The least precise first. A dash means too few labels. Label-free figures take the scores at their word.",
              table));
    }
    if (!standing.measures().f1ByTag().isEmpty()) {
      sections.add(
          Page.Section.printed(
              "By tag" + whose, "The lowest F1 first.", byTag(standing.measures())));
    }
    List<LineChart.Point> bins =
        standing.measures().calibration().stream()
            .map(bin -> new LineChart.Point(bin.stated(), bin.observed(), bin.share()))
            .toList();
    if (!bins.isEmpty()) {
      LineChart.Series diagonal =
          new LineChart.Series(
              "perfect",
              "chance",
              List.of(new LineChart.Point(0, 0, 0), new LineChart.Point(1, 1, 0)));
      sections.add(
          Page.Section.of(
              "Calibration" + whose,
              "Below the line, the model promises more than it keeps. A larger dot stands for more inputs.",
              LineChart.of(
                  "Stated against observed",
                  "The model's probability",
                  "How often it came true",
                  1,
                  List.of(diagonal, new LineChart.Series("the model", "own", bins)))));
    }
    return sections;
  }

  private static Table byTag(Measures measures) {
    Table table = new Table("tag", "#F1");
    measures.f1ByTag().entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(
            tag ->
                table
                    .row(tag.getKey(), Wording.format("%.3f", tag.getValue()))
                    .bar(1, tag.getValue()));
    return table;
  }

  private static double knownPrecision(Standing.OfClass one) {
    return one.precision() != null
        ? one.precision().value()
        : Objects.requireNonNullElse(one.labelFreePrecision(), 0.0);
  }

  private static String known(@Nullable Interval share) {
    return share == null ? "-" : Wording.interval(share);
  }
}
