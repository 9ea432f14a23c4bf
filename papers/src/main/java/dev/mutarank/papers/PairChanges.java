package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.graph.Edges;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The pairs of nodes that a {@link Perturbation} links or unlinks. */
final class PairChanges {
  private static final int DRAWS_PER_CHANGE = 200;

  private final Edges edges;
  private final SplittableRandom random;
  private final List<Pair> linked = new ArrayList<>();

  /** Each changed pair, with the direction in which it was drawn. */
  private final Map<Pair, Pair> changed = new LinkedHashMap<>();

  /** Says which pairs may change. */
  @FunctionalInterface
  interface Rule {
    boolean allows(int a, int b);
  }

  private record Pair(int from, int to) {
    Pair unordered() {
      return new Pair(Math.min(from, to), Math.max(from, to));
    }
  }

  PairChanges(Edges edges, SplittableRandom random) {
    this.edges = edges;
    this.random = random;
    edges
        .undirected()
        .forEach(
            (from, to) -> {
              if (from < to) {
                linked.add(new Pair(from, to));
              }
            });
  }

  int linked() {
    return linked.size();
  }

  boolean isLinked(int a, int b) {
    return edges.has(a, b) || edges.has(b, a);
  }

  void remove(int count, Rule rule) {
    List<Pair> allowed =
        linked.stream().filter(pair -> rule.allows(pair.from(), pair.to())).toList();
    if (allowed.size() < count) {
      throw tooFew(count, allowed.size());
    }
    Seeds.sample(allowed, count, random).forEach(pair -> changed.put(pair, pair));
  }

  /** Changes {@code count} random pairs of {@code nodes}. */
  void toggle(int count, int[] nodes, Rule rule) {
    int goal = changed.size() + count;
    for (long draws = (long) DRAWS_PER_CHANGE * count; changed.size() < goal; draws--) {
      if (draws == 0 || nodes.length < 2) {
        throw tooFew(count, count - (goal - changed.size()));
      }
      Pair pair =
          new Pair(nodes[random.nextInt(nodes.length)], nodes[random.nextInt(nodes.length)]);
      if (pair.from() != pair.to() && rule.allows(pair.from(), pair.to())) {
        changed.putIfAbsent(pair.unordered(), pair);
      }
    }
  }

  Edges result() {
    boolean twoWay = edges.oneWayCount() == 0;
    return Edges.collect(
        edges.nodes(),
        visitor -> {
          edges.forEach(
              (from, to) -> {
                if (!changed.containsKey(new Pair(from, to).unordered())) {
                  visitor.edge(from, to);
                }
              });
          for (Pair pair : changed.values()) {
            if (!isLinked(pair.from(), pair.to())) {
              visitor.edge(pair.from(), pair.to());
              if (twoWay) {
                visitor.edge(pair.to(), pair.from());
              }
            }
          }
        });
  }

  private static BadInputException tooFew(int wanted, int found) {
    return new BadInputException(
        "the perturbation needs %d pairs of nodes to change but found %d; lower --rate, or for dice give more labels"
            .formatted(wanted, found));
  }
}
