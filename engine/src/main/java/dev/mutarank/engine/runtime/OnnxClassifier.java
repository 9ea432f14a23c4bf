package dev.mutarank.engine.runtime;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TypeProto;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An ONNX network, edited to show its last hidden layer. It has no gradients. */
final class OnnxClassifier implements Classifier {
  private final OnnxTaps taps;
  private final Compute compute;
  private final TypeProto.Tensor input;
  private final List<String> outputs;
  private final OnnxRunner runner;

  /** A session of its own, since showing a convolution keeps the runtime from fusing it. */
  private @Nullable OnnxRunner withMaps;

  OnnxClassifier(ModelProto model, Compute compute) {
    this.compute = compute;
    taps = new OnnxTaps(model);
    input =
        Ort.inputs(model.getGraph()).stream()
            .findFirst()
            .orElseThrow(() -> new BadInputException("the model has no input; export it again"))
            .getType()
            .getTensorType();
    outputs = Stream.concat(Stream.of(taps.scores()), taps.hidden().stream()).toList();
    runner = new OnnxRunner(taps.exposing(outputs), compute);
  }

  /** An export with a fixed batch size is given just that many, the last repeated if need be. */
  @Override
  public List<Answer> run(Batch given) {
    int fixed =
        input.getShape().getDimCount() == 0 ? 0 : (int) input.getShape().getDim(0).getDimValue();
    if (fixed <= 0 || !(given instanceof Batch.Numbers numbers)) {
      return answers(given);
    }
    int[] shape = Arrays.copyOfRange(numbers.values().shape(), 1, numbers.values().shape().length);
    return Batches.map(
        numbers.values().rows(),
        fixed,
        batch ->
            answers(
                    new Batch.Numbers(
                        Tensor.stack(
                            IntStream.range(0, fixed)
                                .mapToObj(i -> batch.get(Math.min(i, batch.size() - 1)))
                                .toList(),
                            shape)))
                .subList(0, batch.size()));
  }

  @Override
  public int[] inputShape() {
    return input.getShape().getDimList().stream()
        .skip(1)
        .mapToInt(axis -> (int) Math.max(0, axis.getDimValue()))
        .toArray();
  }

  @Override
  public boolean readsText() {
    return input.getElemType() == TensorProto.DataType.STRING_VALUE;
  }

  @Override
  public synchronized Optional<Tensor> maps(Tensor one) {
    List<String> name = taps.maps().stream().toList();
    if (name.isEmpty()
        || (input.getShape().getDimCount() > 0 && input.getShape().getDim(0).getDimValue() > 1)) {
      return Optional.empty();
    }
    if (withMaps == null) {
      withMaps = new OnnxRunner(taps.exposing(name), compute);
    }
    return Optional.of(withMaps.run(new Batch.Numbers(one), name).get(0))
        .filter(maps -> maps.shape().length == 4)
        .map(Tensor::first);
  }

  @Override
  public Optional<Tensor> gradient(Tensor one, int output) {
    return Optional.empty();
  }

  private List<Answer> answers(Batch given) {
    List<Tensor> results = runner.run(given, outputs);
    return Answers.of(given.size(), results.get(0), results.stream().skip(1).findFirst());
  }
}
