package dev.mutarank.engine.gnn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import dev.mutarank.engine.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.data.Offset;

/** The tuned paths against one plain pass over the whole mutated graph. */
class ReceptiveFieldTest {
  private static final Offset<Float> TOLERANCE = within(1e-4f);
  private static final int FEATURES = 4;

  enum Type {
    GCN,
    GAT,
    SAGE,
    TAG,
    MIXED
  }

  @Property(tries = 200, seed = "1")
  void structureMutantsMatchAFullPassOnTheMutatedGraph(@ForAll Type type, @ForAll long seed) {
    Case test = new Case(type, seed);
    List<Rewiring> mutants =
        test.random
            .ints(6, 0, test.edges.nodes())
            .mapToObj(
                node ->
                    new Rewiring(
                        node,
                        test.random
                            .ints(1 + test.random.nextInt(4), 0, test.edges.nodes())
                            .filter(other -> other != node)
                            .toArray()))
            .toList();
    try (Compute compute = new Compute("auto", test.random.nextBoolean() ? 0 : 1 << 20)) {
      Tensor tuned = test.inference(compute).predictRewired(mutants);
      for (int i = 0; i < mutants.size(); i++) {
        Rewiring mutant = mutants.get(i);
        Edges mutated = mutant.applyTo(test.edges);
        assertThat(probabilities(tuned.row(i)))
            .containsExactly(
                probabilities(fullPass(test.network, mutated, test.features).row(mutant.node())),
                TOLERANCE);
      }
    }
  }

  @Property(tries = 100, seed = "2")
  void featureMutantsMatchAFullPassOnScaledFeatures(@ForAll Type type, @ForAll long seed) {
    Case test = new Case(type, seed);
    int node = test.random.nextInt(test.edges.nodes());
    float[] factors = {1.005f, 1.2f};
    try (Compute compute = new Compute("auto")) {
      Tensor tuned =
          test.inference(compute)
              .predictScaled(new int[] {node}, factors)
              .reshape(factors.length, 3);
      for (int i = 0; i < factors.length; i++) {
        float factor = factors[i];
        List<FeatureRow> scaled =
            test.features.stream()
                .map(row -> FeatureRow.of(map(row.dense(FEATURES), value -> value * factor)))
                .toList();
        assertThat(probabilities(tuned.row(i)))
            .containsExactly(
                probabilities(fullPass(test.network, test.edges, scaled).row(node)), TOLERANCE);
      }
    }
  }

  @Property(tries = 100, seed = "3")
  void aStackOnAReceptiveFieldMatchesEachMemberOnTheWholeGraph(
      @ForAll Type type, @ForAll long seed) {
    Case test = new Case(type, seed);
    Network stack = withRandomWeights(test.network.architecture(), 3, test.random);
    int node = test.random.nextInt(test.edges.nodes());
    try (Compute noCache = new Compute("auto", 0)) {
      Tensor tuned =
          new Inference(stack, test.edges, test.features, noCache)
              .predict(new int[] {node})
              .reshape(3, 3);
      for (int member = 0; member < 3; member++) {
        assertThat(probabilities(tuned.row(member)))
            .containsExactly(
                probabilities(fullPass(member(stack, member), test.edges, test.features).row(node)),
                TOLERANCE);
      }
    }
  }

  @Example
  void aSparseMatrixSurvivesGarbageCollection() {
    try (Compute compute = new Compute("auto")) {
      SparseMatrix swap = SparseMatrix.selecting(compute, new int[] {1, 0}, 2);
      System.gc();
      IntStream.range(0, 1000)
          .forEach(i -> compute.upload(new Tensor(new int[] {2}, new float[] {9, 9})));
      assertThat(
              swap.times(compute.upload(new Tensor(new int[] {2, 1}, new float[] {3, 4})))
                  .toFloatArray())
          .containsExactly(4, 3);
    }
  }

  private static Tensor fullPass(Network network, Edges edges, List<FeatureRow> features) {
    try (Compute compute = new Compute("cpu", 0)) {
      return new Inference(network, edges, features, compute)
          .predict(IntStream.range(0, edges.nodes()).toArray());
    }
  }

  private static float[] probabilities(float[] logs) {
    return map(logs, Math::exp);
  }

  private static float[] map(float[] values, DoubleUnaryOperator function) {
    float[] mapped = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      mapped[i] = (float) function.applyAsDouble(values[i]);
    }
    return mapped;
  }

  /** Biases too are random, since a bias in the wrong place would otherwise go unseen. */
  private static Network withRandomWeights(
      Architecture architecture, int members, SplittableRandom random) {
    Map<String, Tensor> weights = new HashMap<>();
    architecture
        .weightShapes(members)
        .forEach(
            (name, shape) ->
                weights.put(
                    name,
                    new Tensor(
                        shape,
                        map(
                            new float[(int) Tensor.size(shape)],
                            zero -> random.nextDouble(-0.7, 0.7)))));
    return new Network(architecture, members, weights);
  }

  private static Network member(Network stack, int member) {
    Map<String, Tensor> weights = new HashMap<>();
    stack
        .architecture()
        .weightShapes(1)
        .forEach(
            (name, shape) -> {
              int block = name.contains("projection") ? shape[2] : (int) Tensor.size(shape);
              float[] values = new float[(int) Tensor.size(shape)];
              for (int i = 0; i < values.length; i++) {
                values[i] =
                    stack
                        .weights()
                        .get(name)
                        .data()[(i / block * stack.members() + member) * block + i % block];
              }
              weights.put(name, new Tensor(shape, values));
            });
    return new Network(stack.architecture(), 1, weights);
  }

  /**
   * A sparse directed graph with an isolated node, self loops and repeated edges, and a network of
   * any depth.
   */
  private static final class Case {
    final SplittableRandom random;
    final Edges edges;
    final List<FeatureRow> features;
    final Network network;

    Case(Type type, long seed) {
      random = new SplittableRandom(seed);
      int nodes = random.nextInt(2, 40);
      edges =
          Edges.collect(
              nodes,
              visitor -> {
                for (int left = random.nextInt(2 * nodes); left > 0; left--) {
                  int from = random.nextInt(nodes - 1);
                  int to = random.nextInt(8) == 0 ? from : random.nextInt(nodes - 1);
                  IntStream.range(0, random.nextInt(6) == 0 ? 2 : 1)
                      .forEach(copy -> visitor.edge(from, to));
                }
              });
      features =
          Stream.generate(
                  () ->
                      FeatureRow.of(
                          map(
                              new float[FEATURES],
                              zero -> random.nextBoolean() ? 0 : random.nextDouble(-1, 1))))
              .limit(nodes)
              .toList();
      int depth = random.nextInt(1, 4);
      List<Layer> layers =
          IntStream.range(0, depth).mapToObj(i -> layer(type, i == depth - 1)).toList();
      network =
          withRandomWeights(
              new Architecture(
                  FEATURES, layers, List.of(Activation.values()).get(random.nextInt(3))),
              1,
              random);
    }

    Inference inference(Compute compute) {
      return new Inference(network, edges, features, compute);
    }

    private Layer layer(Type type, boolean last) {
      int width = last ? 3 : random.nextInt(1, 6);
      return switch (type) {
        case GCN -> new Layer.Gcn(width, often(), often(), often(), !often());
        case GAT ->
            new Layer.Gat(width, often(), often(), random.nextInt(1, 4), !last && often(), 0.2f);
        case SAGE -> new Layer.Sage(width, often(), width > 1 && !often(), often(), often());
        case TAG -> new Layer.Tag(width, often(), true, random.nextInt(1, 4));
        case MIXED ->
            switch (random.nextInt(6)) {
              case 0 -> Layer.Linear.of(width);
              case 1 -> new Layer.Appnp(width, true, 2, 0.15f);
              default -> layer(List.of(Type.values()).get(random.nextInt(4)), last);
            };
      };
    }

    private boolean often() {
      return random.nextInt(4) > 0;
    }
  }
}
