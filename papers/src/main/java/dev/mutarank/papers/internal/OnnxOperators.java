package dev.mutarank.papers.internal;

import static java.util.Map.entry;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.pooling.Pool;
import dev.mutarank.engine.tensor.internal.HostCopy;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The ONNX operators of plain and residual convolutional networks, in a form with gradients. */
final class OnnxOperators {
  static final Map<String, Function<OnnxNode, NDArray>> BY_NAME =
      Map.ofEntries(
          entry("Identity", node -> node.input(0)),
          entry("Dropout", node -> node.input(0)),
          entry("Relu", node -> Activation.relu(node.input(0))),
          entry("Sigmoid", node -> Activation.sigmoid(node.input(0))),
          entry("Tanh", node -> node.input(0).tanh()),
          entry("Softmax", node -> node.input(0).softmax(node.whole("axis", -1))),
          entry("LogSoftmax", node -> node.input(0).logSoftmax(node.whole("axis", -1))),
          entry("Add", node -> node.input(0).add(node.input(1))),
          entry("Sub", node -> node.input(0).sub(node.input(1))),
          entry("Mul", node -> node.input(0).mul(node.input(1))),
          entry("Div", node -> node.input(0).div(node.input(1))),
          entry("MatMul", node -> node.input(0).matMul(node.input(1))),
          entry("Gemm", OnnxOperators::linear),
          entry("Conv", OnnxOperators::convolve),
          entry("BatchNormalization", OnnxOperators::normalize),
          entry("MaxPool", node -> pool(node, true)),
          entry("AveragePool", node -> pool(node, false)),
          entry("GlobalAveragePool", node -> mean(node.input(0), new int[] {2, 3}, true)),
          entry(
              "ReduceMean",
              node -> mean(node.input(0), node.axes("axes"), node.whole("keepdims", 1) == 1)),
          entry("Flatten", node -> node.input(0).reshape(node.input(0).size(0), -1)),
          entry("Reshape", OnnxOperators::reshape),
          entry("Transpose", node -> node.input(0).transpose(node.axes("perm"))),
          entry("Concat", OnnxOperators::concat),
          entry("Unsqueeze", node -> node.input(0).expandDims(node.axes("axes")[0])),
          entry("Gather", node -> node.input(0).get(HostCopy.longs(node.input(1))[0])),
          entry(
              "Shape",
              node -> node.compute().manager().create(node.input(0).getShape().getShape())));

  private OnnxOperators() {}

  private static NDArray linear(OnnxNode node) {
    NDArray weights = node.whole("transB", 0) == 1 ? node.input(1).transpose() : node.input(1);
    NDArray product = node.input(0).matMul(weights).mul(node.scalar("alpha", 1));
    return node.hasInput(2) ? product.add(node.input(2).mul(node.scalar("beta", 1))) : product;
  }

  private static NDArray convolve(OnnxNode node) {
    return Conv2d.conv2d(
            node.input(0),
            node.input(1),
            node.hasInput(2) ? node.input(2) : null,
            node.pair("strides", 1),
            node.pair("pads", 0),
            node.pair("dilations", 1),
            node.whole("group", 1))
        .head();
  }

  private static NDArray normalize(OnnxNode node) {
    long[] perChannel = new long[node.input(0).getShape().dimension() - 1];
    Arrays.setAll(perChannel, axis -> axis == 0 ? -1 : 1);
    NDArray factor = node.input(1).div(node.input(4).add(node.scalar("epsilon", 1e-5f)).sqrt());
    NDArray shift = node.input(2).sub(node.input(3).mul(factor));
    return node.input(0).mul(factor.reshape(perChannel)).add(shift.reshape(perChannel));
  }

  private static NDArray pool(OnnxNode node, boolean largest) {
    Shape kernel = node.pair("kernel_shape", 1);
    Shape strides = node.pair("strides", 1);
    Shape pads = node.pair("pads", 0);
    boolean roundsUp = node.whole("ceil_mode", 0) == 1;
    if (largest) {
      return Pool.maxPool2d(node.input(0), kernel, strides, pads, roundsUp);
    }
    // DJL counts the padding whatever it is told, so the same pooling of ones takes that out.
    UnaryOperator<NDArray> mean =
        maps -> Pool.avgPool2d(maps, kernel, strides, pads, roundsUp, true);
    return node.whole("count_include_pad", 0) == 1
        ? mean.apply(node.input(0))
        : mean.apply(node.input(0)).div(mean.apply(node.input(0).onesLike()));
  }

  /** DJL takes one axis at a time. The last goes first, so that the others keep their places. */
  private static NDArray mean(NDArray values, int[] axes, boolean keepsAxes) {
    int rank = values.getShape().dimension();
    int[] sorted = Arrays.stream(axes).map(axis -> Math.floorMod(axis, rank)).sorted().toArray();
    NDArray reduced = values;
    for (int i = sorted.length - 1; i >= 0; i--) {
      reduced = reduced.mean(new int[] {sorted[i]}, keepsAxes);
    }
    return reduced;
  }

  /**
   * A size of 0 keeps the input's. The first axis counts images, whatever number the export fixed.
   */
  private static NDArray reshape(OnnxNode node) {
    Shape given = node.input(0).getShape();
    long[] wanted = HostCopy.longs(node.input(1));
    boolean ofImages = given.dimension() > 1;
    Arrays.setAll(
        wanted,
        axis -> wanted[axis] == 0 || (axis == 0 && ofImages) ? given.get(axis) : wanted[axis]);
    return node.input(0).reshape(wanted);
  }

  private static NDArray concat(OnnxNode node) {
    return NDArrays.concat(
        new NDList(IntStream.range(0, node.proto().getInputCount()).mapToObj(node::input).toList()),
        node.whole("axis", 0));
  }
}
