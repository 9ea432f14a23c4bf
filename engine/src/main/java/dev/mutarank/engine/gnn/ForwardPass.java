package dev.mutarank.engine.gnn;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.tensor.Compute;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A {@link Network}'s weights on the device, and its arithmetic. States are [rows, members, width].
 * A stack of one also accepts states with many members, which then share its weights.
 */
final class ForwardPass {
  private final Architecture architecture;
  private final Map<String, NDArray> weights = new LinkedHashMap<>();

  /** Uploads the weights into the current scope. */
  ForwardPass(Network network, Compute compute) {
    architecture = network.architecture();
    network.weights().forEach((name, tensor) -> weights.put(name, compute.upload(tensor)));
  }

  /** Runs on weights that are on the device already. */
  ForwardPass(Architecture architecture, Map<String, NDArray> weights) {
    this.architecture = architecture;
    this.weights.putAll(weights);
  }

  Map<String, NDArray> weights() {
    return weights;
  }

  /** The first layer's projections; {@code features} multiplies a weight by the feature matrix. */
  List<NDArray> projectFeatures(UnaryOperator<NDArray> features) {
    return project(0, features);
  }

  /** Runs on from the first projections. {@code dropout} is applied to each hidden state. */
  NDArray logits(List<NDArray> firstProjections, List<Hop> hops, UnaryOperator<NDArray> dropout) {
    Iterator<Hop> remaining = hops.iterator();
    NDArray state = convolve(0, firstProjections, remaining);
    for (int layer = 1; layer < architecture.layers().size(); layer++) {
      NDArray hidden = dropout.apply(architecture.after(layer - 1).apply(state));
      List<NDArray> projections = project(layer, weight -> perMember(hidden, weight));
      state = convolve(layer, projections.isEmpty() ? List.of(hidden) : projections, remaining);
    }
    return state.getShape().get(2) == 1 ? state.zerosLike().concat(state, 2) : state;
  }

  private List<NDArray> project(int layer, UnaryOperator<NDArray> multiply) {
    return IntStream.range(0, architecture.layers().get(layer).projections())
        .mapToObj(part -> multiply.apply(weight(WeightNames.projection(layer, part))))
        .toList();
  }

  private static NDArray perMember(NDArray state, NDArray weight) {
    return weight.getShape().get(1) == 1
        ? state.matMul(weight.squeeze(1))
        : state.swapAxes(0, 1).batchMatMul(weight.swapAxes(0, 1)).swapAxes(0, 1);
  }

  private NDArray convolve(int index, List<NDArray> projections, Iterator<Hop> hops) {
    Layer layer = architecture.layers().get(index);
    NDArray output;
    if (layer instanceof Layer.Gcn gcn) {
      output = hops.next().sum(weighting(gcn), projections.get(0));
    } else if (layer instanceof Layer.Gat gat) {
      output = attend(index, gat, projections.get(0), hops.next());
    } else if (layer instanceof Layer.Sage sage) {
      output = sample(sage, projections, hops.next());
    } else if (layer instanceof Layer.Tag tag) {
      output = polynomial(tag, projections, hops);
    } else if (layer instanceof Layer.Appnp appnp) {
      output = diffuse(appnp, projections.get(0), hops);
    } else if (layer instanceof Layer.Max max) {
      output = largest(index, max, projections.get(0), hops.next());
    } else if (layer instanceof Layer.Norm norm) {
      output =
          (norm.perNode() ? standardized(projections.get(0)) : projections.get(0))
              .mul(weight(WeightNames.scale(index)));
    } else {
      output = projections.get(0);
    }
    NDArray biased = layer.bias() ? output.add(weight(WeightNames.bias(index))) : output;
    return (layer instanceof Layer.Sage sage && sage.normalize())
            || (layer instanceof Layer.Max max && max.normalize())
        ? biased.normalize(2, 2, 1e-12)
        : biased;
  }

  private NDArray largest(int index, Layer.Max max, NDArray inputs, Hop hop) {
    NDArray neighbours = perMember(hop.largest(inputs), weight(WeightNames.late(index, 0)));
    return max.rootWeight()
        ? neighbours.add(perMember(hop.own(inputs), weight(WeightNames.late(index, 1))))
        : neighbours;
  }

  private static NDArray standardized(NDArray state) {
    int[] lastAxis = {2};
    NDArray centred = state.sub(state.mean(lastAxis, true));
    return centred.div(centred.square().mean(lastAxis, true).add(Layer.Norm.EPSILON).sqrt());
  }

  private static Weighting weighting(Layer.Gcn gcn) {
    if (!gcn.normalize()) {
      return Weighting.SUM;
    }
    if (!gcn.selfLoops()) {
      return Weighting.SYMMETRIC;
    }
    return gcn.improved() ? Weighting.SYMMETRIC_WITH_DOUBLE_LOOP : Weighting.SYMMETRIC_WITH_LOOP;
  }

  private static NDArray sample(Layer.Sage sage, List<NDArray> projections, Hop hop) {
    NDArray neighbours = hop.sum(sage.mean() ? Weighting.MEAN : Weighting.SUM, projections.get(0));
    return sage.rootWeight() ? neighbours.add(hop.own(projections.get(1))) : neighbours;
  }

  /** The sum of A^k X W_k by Horner's rule, so that only narrow projections cross edges. */
  private static NDArray polynomial(Layer.Tag tag, List<NDArray> projections, Iterator<Hop> hops) {
    List<NDArray> waiting = new ArrayList<>(projections);
    NDArray sum = waiting.remove(waiting.size() - 1);
    while (!waiting.isEmpty()) {
      Hop hop = hops.next();
      waiting.replaceAll(hop::own);
      sum =
          hop.sum(tag.normalize() ? Weighting.SYMMETRIC : Weighting.SUM, sum)
              .add(waiting.remove(waiting.size() - 1));
    }
    return sum;
  }

  private static NDArray diffuse(Layer.Appnp appnp, NDArray projection, Iterator<Hop> hops) {
    // DJL closes a number's array at once, though the backward pass still reads its memory. These
    // last as long as the scope.
    NDArray teleport = projection.getManager().create(appnp.teleport());
    NDArray stay = projection.getManager().create(1 - appnp.teleport());
    NDArray restart = projection.mul(teleport);
    NDArray state = projection;
    for (int step = 0; step < appnp.hops(); step++) {
      Hop hop = hops.next();
      restart = hop.own(restart);
      state = hop.sum(Weighting.SYMMETRIC_WITH_LOOP, state).mul(stay).add(restart);
    }
    return state;
  }

  private NDArray attend(int index, Layer.Gat gat, NDArray projection, Hop hop) {
    long members = projection.getShape().get(1);
    NDArray values =
        projection.reshape(projection.getShape().get(0), members, gat.heads(), gat.width());
    int[] lastAxis = {3};
    NDArray asSource = values.mul(weight(WeightNames.sourceAttention(index))).sum(lastAxis, true);
    NDArray asTarget = values.mul(weight(WeightNames.targetAttention(index))).sum(lastAxis, true);
    NDArray heads =
        hop.attention(gat.selfLoops()).attend(values, asSource, asTarget, gat.negativeSlope());
    return gat.concat() ? heads.reshape(-1, members, gat.outputs()) : heads.mean(new int[] {2});
  }

  private NDArray weight(String name) {
    return requireNonNull(weights.get(name), name);
  }
}
