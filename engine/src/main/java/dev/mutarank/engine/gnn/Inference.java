package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a network, and input mutants of it, on parts of one graph. Results are log-probabilities of
 * shape [nodes or mutants, members, classes]. Not thread-safe.
 */
public final class Inference {
  /** Numbers that one pass may hold per state; larger requests are split. */
  private static final long PASS_LIMIT = 16L << 20;

  /** Past this many numbers per state, a stack runs one member at a time. */
  private static final long STACK_LIMIT = 64L << 20;

  private static final int FIRST_CHUNK = 128;

  /** Structure mutants per parallel job. */
  private static final int SLICE = 2048;

  private final Network network;
  private final Edges edges;
  private final List<FeatureRow> features;
  private final Compute compute;
  private @Nullable ForwardPass pass;
  private @Nullable List<NDArray> cachedProjections;
  private final WholeAnswers answers;
  private final Map<List<Float>, WholeAnswers> scaledAnswers = new HashMap<>();
  private long projectionBytes;

  /** After features change, the projections are cached again only once that has paid for itself. */
  private final AtomicLong rowsBeforeCaching = new AtomicLong();

  public Inference(Network network, Edges edges, List<FeatureRow> features, Compute compute) {
    this.network = network;
    this.edges = edges;
    this.features = features;
    this.compute = compute;
    answers =
        new WholeAnswers(edges, network.architecture(), network.members(), compute, this::run);
  }

  /**
   * The answers for {@code nodes}, from their receptive fields. Once those have cost as much as the
   * whole graph would, the whole graph is computed and kept, if the cache has room.
   */
  public Tensor predict(int[] nodes) {
    return answers.of(nodes);
  }

  /** Drops the cached answers. */
  public void edgesChanged() {
    answers.forget();
    scaledAnswers.values().forEach(WholeAnswers::forget);
  }

  /** Drops the cached projections too. A new node is such a change. */
  public void featuresChanged() {
    edgesChanged();
    if (cachedProjections != null) {
      cachedProjections.forEach(NDArray::close);
      compute.releaseCache(projectionBytes);
    }
    cachedProjections = null;
    rowsBeforeCaching.set(edges.nodes());
  }

  /** Each mutant's answer for its own node, recomputing only what its added edges change. */
  public Tensor predictRewired(List<Rewiring> mutants) {
    return predictRewired(mutants, 0);
  }

  /** As above, reading at most {@code neighbourCap} neighbours of any node; with 0, all. */
  public Tensor predictRewired(List<Rewiring> mutants, int neighbourCap) {
    cacheProjections();
    List<List<Rewiring>> slices =
        IntStream.iterate(0, start -> start < mutants.size(), start -> start + SLICE)
            .mapToObj(start -> mutants.subList(start, Math.min(mutants.size(), start + SLICE)))
            .toList();
    return join(
        Parallel.map(slices, slice -> runInChunks(slice, Fanout.cappedAt(neighbourCap))).stream()
            .flatMap(List::stream)
            .toList(),
        mutants.size());
  }

  /** How many rows and edges one such mutant adds to a pass, on average. */
  public double costOfEach(List<Rewiring> mutants) {
    return costOfEach(mutants, 0);
  }

  /** As above, under a cap on neighbours. */
  public double costOfEach(List<Rewiring> mutants, int neighbourCap) {
    Fanout fanout = Fanout.cappedAt(neighbourCap);
    Architecture architecture = network.architecture();
    return mutants.stream()
        .mapToLong(
            mutant -> {
              // Asked twice, it shares all but its own rows.
              return Plan.of(edges, architecture, List.of(mutant, mutant), fanout).size()
                  - Plan.of(edges, architecture, List.of(mutant), fanout).size();
            })
        .average()
        .orElse(0);
  }

  /** Sizes each chunk by what the last one cost, since one hub can make a mutant dear. */
  private List<float[]> runInChunks(List<Rewiring> mutants, Fanout fanout) {
    List<float[]> parts = new ArrayList<>();
    int chunk = FIRST_CHUNK;
    for (int start = 0; start < mutants.size(); ) {
      int end = Math.min(mutants.size(), start + chunk);
      Plan plan = Plan.of(edges, network.architecture(), mutants.subList(start, end), fanout);
      parts.add(run(plan).data());
      chunk = (int) Math.max(1, Math.min(SLICE, (end - start) * PASS_LIMIT / cost(plan)));
      start = end;
    }
    return parts;
  }

  /**
   * The answers of a stack of one with all features multiplied by each of {@code factors}, which
   * only scales the first projection. The result has one member per factor.
   */
  public Tensor predictScaled(int[] nodes, float[] factors) {
    cacheProjections();
    return scaledAnswers
        .computeIfAbsent(
            new FloatArrayList(factors),
            key ->
                new WholeAnswers(
                    edges,
                    network.architecture(),
                    factors.length,
                    compute,
                    plan -> runScaled(plan, key)))
        .of(nodes);
  }

  private Tensor runScaled(Plan plan, List<Float> factors) {
    return sideBySide(
        Batches.of(factors, (int) Math.max(1, PASS_LIMIT / cost(plan))).stream()
            .map(some -> Tensor.vector(some.size(), some::get).reshape(some.size(), 1))
            .map(some -> run(plan, rows -> rows.mul(compute.upload(some))))
            .toList());
  }

  private Tensor run(Plan plan) {
    Architecture architecture = network.architecture();
    if (network.members() == 1
        || (long) plan.inputNodes().length * network.members() * architecture.widest()
            <= STACK_LIMIT) {
      return run(plan, rows -> rows);
    }
    return compute.scoped(
        () -> {
          UnaryOperator<NDArray> matrix =
              FeatureMatrix.of(features, plan.inputNodes(), architecture.inputs()).upload(compute);
          Supplier<List<Hop>> hops = Hop.forAnswers(plan, compute);
          return sideBySide(
              IntStream.range(0, network.members())
                  .mapToObj(member -> runAlone(network.member(member), matrix, hops.get()))
                  .toList());
        });
  }

  private Tensor runAlone(Network member, UnaryOperator<NDArray> matrix, List<Hop> hops) {
    return compute.scoped(
        () -> {
          ForwardPass weights = new ForwardPass(member, compute);
          return answers(weights, weights.projectFeatures(matrix), hops);
        });
  }

  private static Tensor answers(ForwardPass weights, List<NDArray> projections, List<Hop> hops) {
    return Tensor.of(weights.logits(projections, hops, hidden -> hidden).logSoftmax(2));
  }

  /** Joins answers of the same nodes along their members. */
  private static Tensor sideBySide(List<Tensor> parts) {
    int nodes = parts.get(0).shape()[0];
    Tensor all =
        Tensor.zeros(
            nodes, parts.stream().mapToInt(part -> part.shape()[1]).sum(), parts.get(0).shape()[2]);
    int filled = 0;
    for (int node = 0; node < nodes; node++) {
      for (Tensor part : parts) {
        int width = part.data().length / nodes;
        System.arraycopy(part.data(), node * width, all.data(), filled, width);
        filled += width;
      }
    }
    return all;
  }

  private long cost(Plan plan) {
    return Math.max(1, plan.largestStep() * network.members() * network.architecture().widest());
  }

  private Tensor run(Plan plan, UnaryOperator<NDArray> changeProjection) {
    ForwardPass weights = pass();
    return compute.scoped(
        () -> {
          List<NDArray> projections =
              projections(plan.inputNodes()).stream().map(changeProjection).toList();
          return answers(weights, projections, Hop.forAnswers(plan, compute).get());
        });
  }

  private List<NDArray> projections(int[] nodes) {
    if (cachedProjections != null) {
      SparseMatrix rows = SparseMatrix.selecting(compute, nodes, edges.nodes());
      return cachedProjections.stream().map(rows::times).toList();
    }
    rowsBeforeCaching.addAndGet(-nodes.length);
    return pass()
        .projectFeatures(
            FeatureMatrix.of(features, nodes, network.architecture().inputs()).upload(compute));
  }

  private void cacheProjections() {
    Layer first = network.architecture().layers().get(0);
    long numbers =
        (long) edges.nodes() * network.members() * first.projections() * first.projectionWidth();
    if (cachedProjections == null
        && rowsBeforeCaching.get() <= 0
        && compute.reserveCache(numbers * Float.BYTES)) {
      projectionBytes = numbers * Float.BYTES;
      ForwardPass weights = pass();
      FeatureMatrix all = new FeatureMatrix(features, network.architecture().inputs());
      cachedProjections =
          compute.scoped(
              () ->
                  weights.projectFeatures(all.upload(compute)).stream()
                      .map(compute::keep)
                      .toList());
    }
  }

  /** The first call must come from outside any scope, since the weights stay. */
  private synchronized ForwardPass pass() {
    if (pass == null) {
      pass = new ForwardPass(network, compute);
    }
    return pass;
  }

  private Tensor join(List<float[]> parts, int rows) {
    FloatArrayList all = new FloatArrayList();
    parts.forEach(part -> all.addElements(all.size(), part));
    return new Tensor(
        new int[] {rows, network.members(), network.architecture().classes()}, all.toFloatArray());
  }
}
