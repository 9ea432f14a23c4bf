package dev.mutarank.engine.table;

import static java.util.Objects.requireNonNull;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.runtime.Ort;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** An ONNX model, loaded into ONNX Runtime on one thread. */
final class OnnxSession implements TableModel.Runner, AutoCloseable {
  private static final int BATCH = 1024;

  /** A row may need a number per training row. */
  private static final int DEAR_BATCH = 16;

  private final OrtEnvironment environment = Ort.environment();
  private final Map<String, TensorInfo> inputs = new HashMap<>();
  private final List<TableModel.Port> ports;
  private final Columns columns;
  private final OrtSession session;
  private final String output;
  private final int batch;

  OnnxSession(byte[] model, List<TableModel.Port> ports, Columns columns, boolean dear) {
    this.ports = ports;
    this.columns = columns;
    session = Ort.open(model);
    try {
      session
          .getInputInfo()
          .forEach((name, input) -> inputs.put(name, (TensorInfo) input.getInfo()));
      output = scores(session.getOutputInfo().values());
    } catch (OrtException e) {
      throw new IllegalStateException("a model that loads describes itself", e);
    }
    boolean oneAtATime =
        inputs.values().stream()
            .anyMatch(input -> input.getShape().length > 0 && input.getShape()[0] == 1);
    batch = oneAtATime ? 1 : dear ? DEAR_BATCH : BATCH;
  }

  @Override
  public List<double[]> run(List<TableRow> rows) {
    List<double[]> outputs = new ArrayList<>();
    for (int start = 0; start < rows.size(); start += batch) {
      runBatch(rows.subList(start, Math.min(rows.size(), start + batch)), outputs);
    }
    return outputs;
  }

  private void runBatch(List<TableRow> rows, List<double[]> outputs) {
    Map<String, OnnxTensor> tensors = new HashMap<>();
    try {
      int first = 0;
      for (TableModel.Port port : ports) {
        int width = port.width() < 0 ? columns.size() - first : port.width();
        tensors.put(
            port.name(), tensor(requireNonNull(inputs.get(port.name())), rows, first, width));
        first += width;
      }
      try (OrtSession.Result result = session.run(tensors, Set.of(output))) {
        double[] all = numbers((OnnxTensor) result.get(0));
        int width = all.length / rows.size();
        IntStream.range(0, rows.size())
            .forEach(row -> outputs.add(Arrays.copyOfRange(all, row * width, (row + 1) * width)));
      }
    } catch (OrtException e) {
      throw new BadInputException(
          "the ONNX model fails on these rows (" + e.getMessage() + "); check their columns", e);
    } finally {
      tensors.values().forEach(OnnxTensor::close);
    }
  }

  private OnnxTensor tensor(TensorInfo input, List<TableRow> rows, int first, int width)
      throws OrtException {
    long[] shape =
        input.getShape().length == 1 ? new long[] {rows.size()} : new long[] {rows.size(), width};
    int count = rows.size() * width;
    if (input.type == OnnxJavaType.STRING) {
      String[] texts = new String[count];
      Arrays.setAll(
          texts, i -> rows.get(i / width).text(first + i % width, columns.get(first + i % width)));
      return OnnxTensor.createTensor(environment, texts, shape);
    }
    ByteBuffer buffer =
        ByteBuffer.allocateDirect(count * input.type.size).order(ByteOrder.nativeOrder());
    for (int i = 0; i < count; i++) {
      double value = rows.get(i / width).values()[first + i % width];
      long whole =
          Math.round(Double.isNaN(value) ? columns.get(first + i % width).typical() : value);
      switch (input.type) {
        case FLOAT -> buffer.putFloat((float) value);
        case DOUBLE -> buffer.putDouble(value);
        case INT64 -> buffer.putLong(whole);
        case INT32 -> buffer.putInt((int) whole);
        case BOOL, INT8, UINT8 -> buffer.put((byte) whole);
        default ->
            throw new BadInputException(
                "the model takes numbers of type " + input.type + "; export it for float32");
      }
    }
    return OnnxTensor.createTensor(environment, buffer.flip(), shape, input.type);
  }

  private static double[] numbers(OnnxTensor tensor) {
    double[] all = new double[Math.toIntExact(tensor.getInfo().getNumElements())];
    if (tensor.getInfo().type == OnnxJavaType.DOUBLE) {
      tensor.getDoubleBuffer().get(all);
    } else {
      FloatBuffer floats = tensor.getFloatBuffer();
      Arrays.setAll(all, floats::get);
    }
    return all;
  }

  /** The output that says it holds probabilities, or else the first of real numbers. */
  private static String scores(Collection<NodeInfo> outputs) {
    return outputs.stream()
        .filter(
            output ->
                output.getInfo() instanceof TensorInfo tensor
                    && (tensor.type == OnnxJavaType.FLOAT || tensor.type == OnnxJavaType.DOUBLE))
        .map(NodeInfo::getName)
        .min(Comparator.comparing(name -> !name.toLowerCase(Locale.ROOT).contains("prob")))
        .orElseThrow(
            () ->
                new BadInputException(
                    "the model gives no probabilities or scores; export it with them, or give its --predictions"));
  }

  @Override
  public void close() throws OrtException {
    session.close();
  }
}
