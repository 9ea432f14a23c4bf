package dev.mutarank.engine.text;

import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The encoder's arithmetic in ONNX Runtime's fused operators, on the weights of the published file.
 * The runtime fuses little of that file by itself. This graph reads one chunk, so it needs no mask.
 */
final class EncoderGraph {
  static final String OUTPUT = "sum";

  private static final String FUSED = "com.microsoft";
  private static final int LAYERS = 6;
  private static final int HEADS = 12;
  private static final float EPSILON = 1e-12f;

  private final GraphProto.Builder graph = GraphProto.newBuilder().setName("encoder");

  /** The file numbers its matrices, so they are found through the products that read them. */
  private final Map<String, String> matrices = new HashMap<>();

  private EncoderGraph(GraphProto published) {
    published.getNodeList().stream()
        .filter(node -> node.getOpType().equals("MatMulInteger"))
        .forEach(node -> matrices.put(node.getName(), node.getInput(1)));
  }

  /** A model from {@code input_ids} of [1, pieces] to the sum of their last states. */
  static byte[] of(ModelProto published) {
    ModelProto.Builder model = ModelProto.newBuilder().setIrVersion(8);
    model.addOpsetImportBuilder().setVersion(17);
    model.addOpsetImportBuilder().setDomain(FUSED).setVersion(1);
    GraphProto graph = new EncoderGraph(published.getGraph()).build(published.getGraph());
    return model.setGraph(graph).build().toByteArray();
  }

  private GraphProto build(GraphProto published) {
    graph.addInput(published.getInput(0));
    String state = embeddings();
    for (int layer = 0; layer < LAYERS; layer++) {
      String name = "encoder.layer." + layer + ".";
      state = feedForward(name, attention(name + "attention.", state));
    }
    node("ReduceSum", state, constant(1)).setOutput(0, OUTPUT);
    graph.addOutputBuilder().setName(OUTPUT);
    Set<String> read =
        graph.getNodeList().stream()
            .flatMap(node -> node.getInputList().stream())
            .collect(Collectors.toSet());
    published.getInitializerList().stream()
        .filter(weight -> read.contains(weight.getName()))
        .forEach(graph::addInitializer);
    return graph.build();
  }

  private String embeddings() {
    String pieces = out(node("Shape", "input_ids").addAttribute(whole("start", 1)));
    String places = out(node("Slice", "embeddings.position_ids", constant(0), pieces, constant(1)));
    String words = out(node("Add", lookUp("word", "input_ids"), lookUp("token_type", constant(0))));
    return normalized("embeddings.", words, lookUp("position", places));
  }

  private String lookUp(String table, String rows) {
    String name = "embeddings." + table + "_embeddings.weight_";
    String picked = out(node("Gather", name + "quantized", rows));
    return out(node("DequantizeLinear", picked, name + "scale", name + "zero_point"));
  }

  private String attention(String name, String state) {
    String query = dense(name + "self.query", state);
    String key = dense(name + "self.key", state);
    String value = dense(name + "self.value", state);
    String mixed =
        out(fused("MultiHeadAttention", query, key, value).addAttribute(whole("num_heads", HEADS)));
    return normalized(name + "output.", dense(name + "output.dense", mixed), state);
  }

  private String feedForward(String name, String state) {
    String wide = out(fused("Gelu", dense(name + "intermediate.dense", state)));
    return normalized(name + "output.", dense(name + "output.dense", wide), state);
  }

  /** The weights are symmetric, so they need no zero point. */
  private String dense(String name, String state) {
    String product = "/" + name.replace('.', '/').replace("layer/", "layer.") + "/MatMul_quant";
    String matrix = requireNonNull(matrices.get(product), product);
    String scale = matrix.replace("_quantized", "_scale");
    return out(fused("DynamicQuantizeMatMul", state, matrix, scale, "", name + ".bias"));
  }

  private String normalized(String name, String state, String added) {
    return out(
        fused(
                "SkipLayerNormalization",
                state,
                added,
                name + "LayerNorm.weight",
                name + "LayerNorm.bias")
            .addAttribute(real("epsilon", EPSILON)));
  }

  private NodeProto.Builder fused(String operator, String... inputs) {
    return node(operator, inputs).setDomain(FUSED);
  }

  private NodeProto.Builder node(String operator, String... inputs) {
    String output = operator + graph.getNodeCount();
    return graph
        .addNodeBuilder()
        .setOpType(operator)
        .addAllInput(List.of(inputs))
        .addOutput(output);
  }

  private static String out(NodeProto.Builder node) {
    return node.getOutput(0);
  }

  private String constant(long... values) {
    TensorProto.Builder tensor =
        graph
            .addInitializerBuilder()
            .setName("constant" + graph.getInitializerCount())
            .setDataType(TensorProto.DataType.INT64.getNumber())
            .addDims(values.length);
    for (long value : values) {
      tensor.addInt64Data(value);
    }
    return tensor.getName();
  }

  private static AttributeProto.Builder whole(String name, long value) {
    return AttributeProto.newBuilder()
        .setName(name)
        .setType(AttributeProto.AttributeType.INT)
        .setI(value);
  }

  private static AttributeProto.Builder real(String name, float value) {
    return AttributeProto.newBuilder()
        .setName(name)
        .setType(AttributeProto.AttributeType.FLOAT)
        .setF(value);
  }
}
