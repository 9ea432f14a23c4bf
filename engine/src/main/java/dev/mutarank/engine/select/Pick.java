package dev.mutarank.engine.select;

import java.util.List;

/**
 * An input to label.
 *
 * @param input its place among the candidates
 * @param weight the share of all candidates that it stands for, in an estimate of accuracy
 */
public record Pick(int input, double weight) {
  /** The first {@code budget} of an order, with equal weights. */
  public static List<Pick> head(List<Integer> order, int budget) {
    return order.stream().limit(budget).map(input -> new Pick(input, 1.0 / budget)).toList();
  }
}
