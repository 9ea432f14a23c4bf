package dev.mutarank.app.report;

import dev.mutarank.engine.evaluate.GoalCurves;
import dev.mutarank.engine.select.Goal;
import dev.mutarank.engine.select.Selectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One goal's figures, as the terminal and the report show them. */
public record GoalSection(
    String heading,
    String about,
    List<String> header,
    List<Map<String, List<String>>> lines,
    Chart chart) {
  public static GoalSection of(GoalCurves curves) {
    boolean accuracy = curves.goal().equals(Goal.ACCURACY.word());
    List<String> header = new ArrayList<>(List.of("labels"));
    curves.budgets().forEach(budget -> header.add(MethodTable.format("%,d", budget)));
    List<Map<String, List<String>>> lines = new ArrayList<>();
    List<Chart.Series> series = new ArrayList<>();
    for (Map.Entry<String, List<Double>> method : curves.values().entrySet()) {
      List<String> cells = new ArrayList<>(List.of(method.getKey()));
      List<Chart.Point> points = new ArrayList<>();
      for (double value : method.getValue()) {
        cells.add(MethodTable.format("%.1f%%", 100 * value));
        points.add(new Chart.Point(curves.budgets().get(points.size()), value, 0.02));
      }
      lines.add(Map.of("cells", cells));
      String style = method.getKey().equals(Selectors.RANDOM.name()) ? "chance" : "own";
      series.add(new Chart.Series(method.getKey(), style, points));
    }
    return new GoalSection(
        accuracy ? "Labeling to measure accuracy" : "Labeling to retrain",
        accuracy
            ? "The table has %s, over %d draws. Lower is better."
                .formatted(curves.measure(), curves.runs())
            : "The table has %s. Each of %d runs picks from half of the inputs and is tested on the rest, so small gaps are noise."
                .formatted(curves.measure(), curves.runs()),
        header,
        lines,
        Chart.zoomed(
            accuracy ? "Error of the estimate" : "Accuracy after retraining",
            "Labels",
            accuracy ? "Error" : "Accuracy",
            series));
  }

  /** The header, then one row per method. */
  public List<List<String>> table() {
    return Stream.concat(Stream.of(header), lines.stream().flatMap(line -> line.values().stream()))
        .toList();
  }
}
