package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.image.Transform;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.runtime.Ort;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.papers.ImageAttack;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The thesis's generated test sets: 2,000 clean images, and each of them once under every
 * transformation or attack.
 */
final class ImageSets {
  private static final int CLEAN = 2_000;
  private static final int CLASSES = 10;
  private static final int BATCH = 250;

  private final List<Picture> pictures;
  private final List<String> labels;

  /** An array of images, and their labels by number. */
  record TestSet(Path images, Map<String, String> truth) {}

  ImageSets(Fashion fashion) {
    List<Picture> all = fashion.testPictures();
    Map<String, String> truth = fashion.truth();
    Map<String, Integer> taken = new HashMap<>();
    List<Integer> balanced =
        Arrays.stream(Seeds.permutation(all.size(), Seeds.stream(0, "sets")))
            .boxed()
            .filter(
                i ->
                    taken.merge(requireNonNull(truth.get(i.toString())), 1, Integer::sum)
                        <= CLEAN / CLASSES)
            .toList();
    pictures = balanced.stream().map(all::get).toList();
    labels = balanced.stream().map(i -> requireNonNull(truth.get(i.toString()))).toList();
  }

  TestSet transformed() throws IOException {
    SplittableRandom random = Seeds.stream(0, "transformed");
    List<Picture> changed = new ArrayList<>();
    for (Transform transform : Transform.values()) {
      for (Picture picture : pictures) {
        changed.add(transform.apply(picture, random.nextDouble(-1, 1), random.nextDouble(-1, 1)));
      }
    }
    return withClean(changed);
  }

  /**
   * ONNX has no gradients, so the attacks run on a copy of the model's weights in layers that have.
   */
  TestSet attacked(ModelFile model, Compute compute) throws IOException {
    Map<String, NDArray> weights = Layers.upload(weightsOf(model), compute);
    List<Picture> attacked = new ArrayList<>();
    for (ImageAttack attack : ImageAttack.values()) {
      for (List<Integer> batch : Batches.of(IntStream.range(0, CLEAN).boxed().toList(), BATCH)) {
        List<float[]> clean = batch.stream().map(i -> pictures.get(i).pixels()).toList();
        Tensor images = Tensor.stack(clean, 1, Fashion.SIDE, Fashion.SIDE);
        Tensor truth =
            Tensor.stack(batch.stream().map(i -> oneHot(labels.get(i))).toList(), CLASSES);
        attack
            .apply(input -> Layers.logits(weights, input).squeeze(0), images, truth, compute)
            .rows()
            .forEach(pixels -> attacked.add(new Picture(1, Fashion.SIDE, Fashion.SIDE, pixels)));
      }
    }
    return withClean(attacked);
  }

  private static float[] oneHot(String label) {
    return Tensor.vector(CLASSES, c -> label.equals(String.valueOf(c)) ? 1 : 0).data();
  }

  /** For a file of two convolutions and two linear layers, each with a weight and then a bias. */
  static Map<String, Tensor> weightsOf(ModelFile model) {
    List<TensorProto> stored =
        Ort.parse(model.bytes(), model.name()).orElseThrow().getGraph().getInitializerList();
    List<String> layers = List.of("conv0", "conv1", "dense0", "dense1");
    Map<String, Tensor> weights = new HashMap<>();
    for (int i = 0; i < stored.size(); i++) {
      ByteBuffer bytes = stored.get(i).getRawData().asReadOnlyByteBuffer();
      FloatBuffer raw = bytes.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
      Tensor tensor =
          Tensor.vector(raw.remaining(), raw::get)
              .reshape(stored.get(i).getDimsList().stream().mapToInt(Long::intValue).toArray());
      weights.put(
          layers.get(i / 2) + (i % 2 == 0 ? ".weight" : ".bias"),
          tensor.shape().length == 2
              ? tensor.transpose().reshape(1, tensor.shape()[1], tensor.shape()[0])
              : tensor);
    }
    return weights;
  }

  private TestSet withClean(List<Picture> changed) throws IOException {
    List<Picture> all = Stream.concat(pictures.stream(), changed.stream()).toList();
    return new TestSet(
        Fashion.write(all),
        IntStream.range(0, all.size())
            .boxed()
            .collect(Collectors.toMap(String::valueOf, i -> labels.get(i % CLEAN))));
  }
}
