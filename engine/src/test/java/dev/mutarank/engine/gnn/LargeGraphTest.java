package dev.mutarank.engine.gnn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LargeGraphTest {
  private static final int NODES = Subgraphs.MOST_ROWS + 10_000;

  @Property(tries = 200, seed = "1")
  void aSampleHasDistinctNeighboursFromAllOverTheList(
      @ForAll @IntRange(min = 1, max = 500) int degree,
      @ForAll @IntRange(min = 1, max = 40) int most,
      @ForAll @IntRange(max = 99) int percent) {
    int[] sample = new Fanout(most, percent / 100.0).of(IntStream.range(0, degree).toArray());
    assertThat(sample).hasSize(Math.min(most, degree)).doesNotHaveDuplicates();
    assertThat(sample[0]).isLessThanOrEqualTo(degree / most);
    assertThat(sample[sample.length - 1]).isGreaterThanOrEqualTo(degree - 2 - degree / most);
  }

  @Test
  void aCappedHubOfEqualNeighboursGivesTheExactAnswerAtLessCost() {
    Edges star =
        Edges.collect(
                2_001,
                visitor -> IntStream.rangeClosed(1, 2_000).forEach(leaf -> visitor.edge(leaf, 0)))
            .undirected();
    List<FeatureRow> features = Collections.nCopies(2_001, FeatureRow.of(new float[] {1, -0.5f}));
    for (Architecture architecture :
        List.of(
            Architecture.of(2, Layer.Gcn.of(8), Layer.Gcn.of(3)),
            Architecture.of(2, Layer.Sage.of(8), Layer.Sage.of(3)))) {
      try (Compute compute = new Compute("cpu")) {
        Inference inference =
            new Inference(
                Network.random(architecture, 1, new SplittableRandom(1)), star, features, compute);
        List<Rewiring> mutants = List.of(new Rewiring(1, new int[] {2}));
        assertThat(inference.predictRewired(mutants, 32).data())
            .containsExactly(inference.predictRewired(mutants).data(), within(1e-3f));
        assertThat(inference.costOfEach(mutants, 32)).isLessThan(50);
      }
    }
  }

  @Test
  void eachMemberAloneAnswersAsInItsStack() {
    Graph graph = SampleGraph.graph();
    Architecture architecture =
        Architecture.of(
            SampleGraph.FEATURES, new Layer.Gat(4, true, true, 2, true, 0.2f), Layer.Sage.of(3));
    Network stack = Network.random(architecture, 3, new SplittableRandom(1));
    stack
        .weights()
        .values()
        .forEach(
            weight ->
                IntStream.range(0, weight.data().length)
                    .forEach(i -> weight.data()[i] += 0.01f * (i % 7)));
    try (Compute compute = new Compute("cpu")) {
      Function<Network, Tensor> answers =
          network ->
              new Inference(network, graph.edges(), graph.nodes().features(), compute)
                  .predict(new int[] {5})
                  .first();
      IntStream.range(0, 3)
          .forEach(
              member ->
                  assertThat(answers.apply(stack.member(member)).row(0))
                      .containsExactly(answers.apply(stack).row(member), within(1e-5f)));
    }
  }

  @Test
  void trainingOnSamplesLearnsWhatOnlyNeighboursTell() {
    SplittableRandom random = new SplittableRandom(1);
    Edges edges =
        Edges.collect(
            NODES,
            visitor ->
                IntStream.range(0, 12 * NODES)
                    .forEach(i -> visitor.edge(2 * random.nextInt(NODES / 2) + i % 2, i % NODES)));
    List<FeatureRow> features =
        IntStream.range(0, NODES)
            .mapToObj(
                node ->
                    FeatureRow.of(new float[] {(float) (random.nextGaussian() + node % 2 - 0.5)}))
            .toList();
    int[] labeled = IntStream.range(1_000, NODES).toArray();
    Architecture architecture = Architecture.of(1, Layer.Gcn.of(2));
    assertThat(Subgraphs.areNeededFor(Plan.of(edges, architecture, labeled))).isTrue();
    try (Compute compute = new Compute("cpu")) {
      Network trained =
          Training.run(
                  Network.random(architecture, 1, random),
                  edges,
                  features,
                  Examples.all(labeled, Arrays.stream(labeled).map(node -> node % 2).toArray()),
                  new Schedule(List.of(20), 0.2f, 0, 0, 0),
                  random,
                  compute,
                  () -> {})
              .get(0);
      Tensor answers =
          new Inference(trained, edges, features, compute)
              .predict(IntStream.range(0, 1_000).toArray());
      // A node's own feature alone is right on 69%.
      assertThat(
              IntStream.range(0, 1_000)
                  .filter(node -> Outcome.largest(answers.row(node), 0, 2) == node % 2)
                  .count())
          .isGreaterThan(900);
    }
  }
}
