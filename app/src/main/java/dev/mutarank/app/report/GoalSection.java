package dev.mutarank.app.report;

import dev.mutarank.engine.evaluate.GoalCurves;
import dev.mutarank.engine.select.Goal;
import dev.mutarank.engine.select.Selectors;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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
    List<Chart.Series> series =
        curves.values().entrySet().stream()
            .map(
                one ->
                    new Chart.Series(
                        one.getKey(),
                        one.getKey().equals(Selectors.RANDOM.name()) ? "chance" : "own",
                        IntStream.range(0, curves.budgets().size())
                            .mapToObj(
                                i ->
                                    new Chart.Point(
                                        curves.budgets().get(i), one.getValue().get(i), 0.02))
                            .toList()))
            .toList();
    return new GoalSection(
        accuracy ? "Labeling to measure accuracy" : "Labeling to retrain",
        accuracy
            ? "The table has %s, over %d draws. Lower is better."
                .formatted(curves.measure(), curves.runs())
            : "The table has %s. Each of %d runs picks from half of the inputs and is tested on the rest, so small gaps are noise."
                .formatted(curves.measure(), curves.runs()),
        Stream.concat(
                Stream.of("labels"),
                curves.budgets().stream().map(budget -> MethodTable.format("%,d", budget)))
            .toList(),
        curves.values().entrySet().stream()
            .map(
                one ->
                    Map.of(
                        "cells",
                        Stream.concat(
                                Stream.of(one.getKey()),
                                one.getValue().stream()
                                    .map(value -> MethodTable.format("%.1f%%", 100 * value)))
                            .toList()))
            .toList(),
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
