package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.SparseMatrix;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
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

  private static final int FIRST_CHUNK = 128;

  /** Structure mutants per parallel job. */
  private static final int SLICE = 2048;

  private final Network network;
  private final Edges edges;
  private final List<FeatureRow> features;
  private final Compute compute;
  private @Nullable ForwardPass pass;
  private @Nullable List<NDArray> cachedProjections;
  private @Nullable Tensor wholeGraph;
  private long workOnParts;
  private long wholeGraphBytes;
  private long projectionBytes;

  /** After features change, the projections are cached again only once that has paid for itself. */
  private final AtomicLong rowsBeforeCaching = new AtomicLong();

  public Inference(Network network, Edges edges, List<FeatureRow> features, Compute compute) {
    this.network = network;
    this.edges = edges;
    this.features = features;
    this.compute = compute;
  }

  /**
   * The answers for {@code nodes}, from their receptive fields. Once those have cost as much as the
   * whole graph would, the whole graph is computed and kept, if the cache has room.
   */
  public Tensor predict(int[] nodes) {
    if (wholeGraph == null) {
      Plan plan = Plan.of(edges, network.architecture(), nodes);
      workOnParts += plan.size();
      long answers = (long) edges.nodes() * network.members() * network.architecture().classes();
      boolean wholeIsCheaper =
          2 * workOnParts
              >= (edges.count() + edges.nodes()) * network.architecture().hops() + edges.nodes();
      if (!wholeIsCheaper || !compute.reserveCache(answers * Float.BYTES)) {
        return run(plan, rows -> rows);
      }
      wholeGraphBytes = answers * Float.BYTES;
      wholeGraph = run(Plan.whole(edges, network.architecture()), rows -> rows);
    }
    return join(Arrays.stream(nodes).mapToObj(wholeGraph::row).toList(), nodes.length);
  }

  /** Drops the cached answers. */
  public void edgesChanged() {
    if (wholeGraph != null) {
      compute.releaseCache(wholeGraphBytes);
    }
    wholeGraph = null;
    workOnParts = 0;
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
    cacheProjections();
    List<List<Rewiring>> slices =
        IntStream.iterate(0, start -> start < mutants.size(), start -> start + SLICE)
            .mapToObj(start -> mutants.subList(start, Math.min(mutants.size(), start + SLICE)))
            .toList();
    return join(
        Parallel.map(slices, this::runInChunks).stream().flatMap(List::stream).toList(),
        mutants.size());
  }

  /** How many rows and edges one such mutant adds to a pass, on average. */
  public double costOfEach(List<Rewiring> mutants) {
    Architecture architecture = network.architecture();
    return mutants.stream()
        .mapToLong(
            mutant -> {
              // Asked twice, it shares all but its own rows.
              return Plan.of(edges, architecture, List.of(mutant, mutant)).size()
                  - Plan.of(edges, architecture, List.of(mutant)).size();
            })
        .average()
        .orElse(0);
  }

  /** Sizes each chunk by what the last one cost, since one hub can make a mutant dear. */
  private List<float[]> runInChunks(List<Rewiring> mutants) {
    List<float[]> parts = new ArrayList<>();
    int chunk = FIRST_CHUNK;
    for (int start = 0; start < mutants.size(); ) {
      int end = Math.min(mutants.size(), start + chunk);
      Plan plan = Plan.of(edges, network.architecture(), mutants.subList(start, end));
      parts.add(run(plan, rows -> rows).data());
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
    Plan plan = Plan.of(edges, network.architecture(), nodes);
    int classes = network.architecture().classes();
    int chunk = (int) Math.max(1, PASS_LIMIT / cost(plan));
    float[] answers = new float[nodes.length * factors.length * classes];
    for (int start = 0; start < factors.length; start += chunk) {
      float[] some = Arrays.copyOfRange(factors, start, Math.min(factors.length, start + chunk));
      Tensor part =
          run(plan, rows -> rows.mul(compute.upload(new Tensor(new int[] {some.length, 1}, some))));
      for (int node = 0; node < nodes.length; node++) {
        System.arraycopy(
            part.row(node),
            0,
            answers,
            (node * factors.length + start) * classes,
            some.length * classes);
      }
    }
    return new Tensor(new int[] {nodes.length, factors.length, classes}, answers);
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
          return Tensor.of(
              weights.logits(projections, Hop.of(plan, compute), hidden -> hidden).logSoftmax(2));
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
