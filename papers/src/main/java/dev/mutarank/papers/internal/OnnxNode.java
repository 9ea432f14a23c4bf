package dev.mutarank.papers.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.internal.HostCopy;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * One node of an ONNX graph during a pass.
 *
 * @param values the weights, and the outputs of the nodes before it
 */
record OnnxNode(NodeProto proto, Map<String, NDArray> values, Compute compute) {
  NDArray input(int place) {
    return Layers.get(values, proto.getInput(place));
  }

  boolean hasInput(int place) {
    return place < proto.getInputCount() && !proto.getInput(place).isEmpty();
  }

  int whole(String name, int otherwise) {
    return attribute(name).map(found -> (int) found.getI()).orElse(otherwise);
  }

  NDArray scalar(String name, float otherwise) {
    return compute.scalar(attribute(name).map(AttributeProto::getF).orElse(otherwise));
  }

  /** An attribute's height and width. For pads, those are the top and the left. */
  Shape pair(String name, long otherwise) {
    return attribute(name)
        .map(found -> new Shape(found.getInts(0), found.getInts(1)))
        .orElse(new Shape(otherwise, otherwise));
  }

  /** An attribute's list, which later opsets pass as the second input. */
  int[] axes(String name) {
    return attribute(name)
        .map(found -> found.getIntsList().stream().mapToInt(Long::intValue).toArray())
        .orElseGet(
            () -> Arrays.stream(HostCopy.longs(input(1))).mapToInt(Math::toIntExact).toArray());
  }

  private Optional<AttributeProto> attribute(String name) {
    return proto.getAttributeList().stream().filter(one -> one.getName().equals(name)).findFirst();
  }
}
