package dev.mutarank.engine.gnn;

import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers for parts of a graph until those have cost as much as the whole would, and from then on
 * from a copy of all answers, if the device's cache has room.
 */
final class WholeAnswers {
  private final Edges edges;
  private final Architecture architecture;
  private final int members;
  private final Compute compute;
  private final Function<Plan, Tensor> pass;
  private @Nullable Tensor whole;
  private long workOnParts;
  private boolean fitsDevice = true;

  /** {@code pass} gives [nodes, members, classes]. */
  WholeAnswers(
      Edges edges,
      Architecture architecture,
      int members,
      Compute compute,
      Function<Plan, Tensor> pass) {
    this.edges = edges;
    this.architecture = architecture;
    this.members = members;
    this.compute = compute;
    this.pass = pass;
  }

  Tensor of(int[] nodes) {
    if (whole == null) {
      Plan plan = Plan.of(edges, architecture, nodes);
      workOnParts += plan.size();
      whole = isWholeCheaper() ? tryWhole() : null;
      if (whole == null) {
        return pass.apply(plan);
      }
    }
    return Tensor.stack(
        Arrays.stream(nodes).mapToObj(whole::row).toList(), members, architecture.classes());
  }

  void forget() {
    if (whole != null) {
      compute.releaseCache((long) whole.data().length * Float.BYTES);
    }
    whole = null;
    workOnParts = 0;
  }

  private boolean isWholeCheaper() {
    return 2 * workOnParts >= (edges.count() + edges.nodes()) * architecture.hops() + edges.nodes();
  }

  private @Nullable Tensor tryWhole() {
    long bytes = (long) edges.nodes() * members * architecture.classes() * Float.BYTES;
    if (!fitsDevice || bytes > Integer.MAX_VALUE || !compute.reserveCache(bytes)) {
      return null;
    }
    try {
      return pass.apply(Plan.whole(edges, architecture));
    } catch (RuntimeException e) {
      compute.releaseCache(bytes);
      if (!Compute.isOutOfMemory(e)) {
        throw e;
      }
      fitsDevice = false;
      return null;
    }
  }
}
