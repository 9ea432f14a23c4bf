package dev.mutarank.engine.runtime;

import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtNDManager;
import ai.djl.pytorch.engine.PtSymbolBlock;
import ai.djl.pytorch.jni.IValueUtils;
import ai.djl.pytorch.jni.JniUtils;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.tensor.Adam;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/**
 * A TorchScript module. Nothing inside it can be seen unless it helps: it may return its hidden
 * layer as a second output, or have the methods {@code features} and {@code head}, which also give
 * gradients.
 */
final class ScriptClassifier implements Classifier {
  private final Compute compute;
  private final PtSymbolBlock module;
  private final boolean split;

  ScriptClassifier(byte[] bytes, String file, Compute compute) {
    this.compute = compute;
    try {
      module =
          compute.own(
              JniUtils.loadModule(
                  (PtNDManager) compute.manager(), new ByteArrayInputStream(bytes), true, false));
    } catch (IOException | EngineException e) {
      throw new BadInputException(
          file
              + " does not load as TorchScript ("
              + lastLine(e)
              + "); save it again with torch.jit.save, or export ONNX",
          e);
    }
    JniUtils.enableInferenceMode(module);
    split = List.of(JniUtils.getMethodNames(module)).containsAll(List.of("features", "head"));
  }

  /** torch.save writes a zip file too, but one without constants. */
  static boolean isOne(byte[] bytes) {
    return bytes.length > 2
        && bytes[0] == 'P'
        && bytes[1] == 'K'
        && new String(bytes, StandardCharsets.ISO_8859_1).contains("/constants.pkl");
  }

  @Override
  public List<Answer> run(Batch given) {
    return compute.scoped(
        () -> {
          NDList inputs = upload(given);
          NDList outputs = call("forward", inputs, false);
          Optional<NDArray> hidden =
              outputs.size() > 1
                  ? Optional.of(outputs.get(1))
                  : split ? Optional.of(call("features", inputs, false).head()) : Optional.empty();
          return Answers.of(
              given.size(), floats(outputs.head()), hidden.map(ScriptClassifier::floats));
        });
  }

  @Override
  public int[] inputShape() {
    return new int[0];
  }

  @Override
  public boolean readsText() {
    return false;
  }

  @Override
  public Optional<Tensor> maps(Tensor input) {
    return split
        ? Optional.of(
                compute.scoped(
                    () ->
                        floats(call("features", new NDList(compute.upload(input)), false).head())))
            .filter(maps -> maps.shape().length == 4)
            .map(Tensor::first)
        : Optional.empty();
  }

  @Override
  public Optional<Tensor> gradient(Tensor input, int output) {
    return maps(input).map(maps -> compute.scoped(() -> gradientAt(maps, output)));
  }

  private Tensor gradientAt(Tensor maps, int output) {
    NDArray leaf = compute.upload(Tensor.stack(List.of(maps.data()), maps.shape()));
    leaf.setRequiresGradient(true);
    Adam.differentiate(
        () -> {
          NDArray scores = call("head", new NDList(leaf), true).head().reshape(-1);
          int size = (int) scores.size();
          // A lone output is the second class's logit.
          Tensor chosen =
              Tensor.vector(size, i -> size == 1 ? 2 * output - 1 : i == output ? 1 : 0);
          return scores.mul(compute.upload(chosen)).sum();
        });
    return Tensor.of(leaf.getGradient()).first();
  }

  private NDList upload(Batch given) {
    if (given instanceof Batch.Tokens tokens) {
      NDArray ids = compute.manager().create(tokens.ids(), new Shape(1, tokens.ids().length));
      return new NDList(ids, ids.onesLike());
    }
    return new NDList(compute.upload(((Batch.Numbers) given).values()));
  }

  private NDList call(String method, NDList inputs, boolean recorded) {
    // The optimizer would compile again for every size of batch.
    JniUtils.setGraphExecutorOptimize(false);
    NDArray name = compute.manager().create(new float[1]);
    name.setName("module_method:" + method);
    try {
      return IValueUtils.forward(module, new NDList(inputs).addAll(new NDList(name)), recorded);
    } catch (EngineException e) {
      throw new BadInputException(
          "the TorchScript model fails on an input of the shape %s (%s); check --image-size, and the inputs' kind"
              .formatted(inputs.head().getShape(), lastLine(e)),
          e);
    }
  }

  private static Tensor floats(NDArray array) {
    return Tensor.of(array.toType(DataType.FLOAT32, false));
  }

  private static String lastLine(Exception e) {
    return String.valueOf(e.getMessage())
        .lines()
        .takeWhile(line -> !line.startsWith("Exception raised"))
        .filter(line -> !line.isBlank())
        .reduce("", (earlier, later) -> later);
  }
}
