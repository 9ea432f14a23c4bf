package dev.mutarank.engine.evaluate;

import java.util.List;
import java.util.Map;

/**
 * How selectors serve one goal at growing budgets.
 *
 * @param measure what the values are, in words
 * @param runs how many draws or trainings each value averages
 * @param values per selector, one for each budget
 */
public record GoalCurves(
    String goal,
    String measure,
    int runs,
    List<Integer> budgets,
    Map<String, List<Double>> values) {}
