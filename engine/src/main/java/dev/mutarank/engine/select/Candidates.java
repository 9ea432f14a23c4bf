package dev.mutarank.engine.select;

import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Scorer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The inputs to choose from, in the order of their ids.
 *
 * @param scores each one's chance of being a mistake, by the bundle's ranker
 * @param graph the graph that they are nodes of, if they are
 */
public record Candidates(
    List<Features> features, double[] scores, Layout layout, Optional<Graph> graph) {
  public static Candidates of(
      Collection<Features> inputs, Scorer scorer, Layout layout, Optional<Graph> graph) {
    List<Features> sorted = inputs.stream().sorted(Comparator.comparing(Features::id)).toList();
    return new Candidates(
        sorted,
        sorted.stream().mapToDouble(one -> (float) scorer.score(one)).toArray(),
        layout,
        graph);
  }

  public int size() {
    return features.size();
  }

  /** The same with only some of the inputs. */
  public Candidates keep(IntPredicate kept) {
    int[] places = IntStream.range(0, size()).filter(kept).toArray();
    return new Candidates(
        Arrays.stream(places).mapToObj(features::get).toList(),
        Arrays.stream(places).mapToDouble(i -> scores[i]).toArray(),
        layout,
        graph);
  }

  /** The inputs' places, highest value first; equal ones by id. */
  public List<Integer> by(IntToDoubleFunction value) {
    double[] values = IntStream.range(0, size()).mapToDouble(value).toArray();
    return IntStream.range(0, size())
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -values[i]))
        .toList();
  }
}
