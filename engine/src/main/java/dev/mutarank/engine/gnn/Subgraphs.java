package dev.mutarank.engine.gnn;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.graph.Edges;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Draws the labels and neighbours that one epoch sees of a graph too large to train on whole. */
final class Subgraphs {
  /** No draw reads the features of more nodes than this. */
  static final int MOST_ROWS = 50_000;

  private static final long MOST_WORK = 2_000_000;
  private static final double FILL = 0.7;
  private static final int FIRST_SIZE = 256;

  private final Edges edges;
  private final Architecture architecture;
  private final Examples examples;
  private final SplittableRandom random;
  private int size = FIRST_SIZE;

  /** Some examples, and the plan that answers for them. */
  record Draw(Examples examples, Plan plan) {}

  Subgraphs(Edges edges, Architecture architecture, Examples examples, SplittableRandom random) {
    this.edges = edges;
    this.architecture = architecture;
    this.examples = examples;
    this.random = random;
  }

  static boolean areNeededFor(Plan whole) {
    return whole.inputNodes().length > MOST_ROWS || whole.size() > MOST_WORK;
  }

  /** Each draw is sized by what the last one cost. */
  Draw next() {
    while (true) {
      int count = Math.min(size, examples.nodes().length);
      Examples some =
          examples.at(Arrays.copyOf(Seeds.permutation(examples.nodes().length, random), count));
      Plan plan =
          Plan.of(
              edges,
              architecture,
              Rewiring.none(some.nodes()),
              new Fanout(fanout(), random.nextDouble()));
      size = (int) Math.max(1, FILL * count * MOST_ROWS / plan.inputNodes().length);
      if (plan.inputNodes().length <= MOST_ROWS) {
        return new Draw(some, plan);
      }
    }
  }

  /** So that one label alone never fills a draw, however deep the network is. */
  private int fanout() {
    return (int) Math.min(10, Math.pow(MOST_ROWS, 1.0 / Math.max(1, 2 * architecture.hops())));
  }
}
