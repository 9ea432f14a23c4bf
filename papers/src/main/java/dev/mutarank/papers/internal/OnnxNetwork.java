package dev.mutarank.papers.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.runtime.Ort;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;

/** An ONNX graph run by PyTorch, since ONNX Runtime gives no gradients. */
final class OnnxNetwork implements UnaryOperator<NDArray> {
  private final GraphProto graph;
  private final Compute compute;
  private final Map<String, NDArray> constants = new HashMap<>();
  private final List<NodeProto> steps = new ArrayList<>();

  /** Refuses a graph with an operator or a type of number that it does not know. */
  OnnxNetwork(GraphProto graph, Compute compute) {
    this.graph = graph;
    this.compute = compute;
    graph.getInitializerList().forEach(tensor -> addConstant(tensor.getName(), tensor));
    for (NodeProto node : graph.getNodeList()) {
      if (node.getOpType().equals("Constant")) {
        addConstant(node.getOutput(0), node.getAttribute(0).getT());
      } else if (OnnxOperators.BY_NAME.containsKey(node.getOpType())) {
        steps.add(node);
      } else {
        throw new BadInputException(
            "its operator " + BadInputException.quote(node.getOpType()) + " has none here");
      }
    }
  }

  /** The graph's first output. */
  @Override
  public NDArray apply(NDArray input) {
    Map<String, NDArray> values = new HashMap<>(constants);
    values.put(Ort.inputs(graph).get(0).getName(), input);
    for (NodeProto step : steps) {
      OnnxNode node = new OnnxNode(step, values, compute);
      values.put(
          step.getOutput(0), Layers.get(OnnxOperators.BY_NAME, step.getOpType()).apply(node));
    }
    return Layers.get(values, graph.getOutput(0).getName());
  }

  private void addConstant(String name, TensorProto tensor) {
    Shape shape = new Shape(tensor.getDimsList());
    ByteBuffer raw = tensor.getRawData().asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    int size = Math.toIntExact(shape.size());
    NDArray array =
        switch (tensor.getDataType()) {
          case TensorProto.DataType.FLOAT_VALUE -> {
            IntToDoubleFunction value =
                raw.hasRemaining() ? raw.asFloatBuffer()::get : tensor::getFloatData;
            yield compute.manager().create(Tensor.vector(size, value).data(), shape);
          }
          case TensorProto.DataType.INT64_VALUE -> {
            long[] values = new long[size];
            Arrays.setAll(
                values, raw.hasRemaining() ? raw.asLongBuffer()::get : tensor::getInt64Data);
            yield compute.manager().create(values, shape);
          }
          default ->
              throw new BadInputException(
                  "its weights " + BadInputException.quote(name) + " are not 32-bit floats");
        };
    constants.put(name, compute.keep(array));
  }
}
