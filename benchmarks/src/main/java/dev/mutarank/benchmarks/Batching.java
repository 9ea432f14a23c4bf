package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.deep.DeepKind;
import dev.mutarank.engine.deep.DeepParts;
import dev.mutarank.engine.deep.Item;
import dev.mutarank.engine.deep.Medium;
import dev.mutarank.engine.deep.Study;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Scaling;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Times an image bundle's mutants in batches, and with one call per mutant and input. */
final class Batching {
  private static final int IMAGES = 512;
  private static final int ROUNDS = 5;
  private static final int PERTURBED = 10;

  private Batching() {}

  /**
   * The single calls share each image's embedding, as the batches do, and neither is charged for
   * it.
   */
  static MarkdownTable measure(Path bundle, List<Picture> all, Compute compute) {
    try (ArchiveReader archive = ArchiveReader.open(bundle)) {
      ImageMedium medium = ImageMedium.read(archive, compute);
      DeepParts parts = DeepParts.read(archive);
      DeepKind<Picture> kind = new DeepKind<>(medium, parts, compute);
      List<Picture> pictures = all.subList(0, IMAGES);
      List<Item<Picture>> items =
          pictures.stream()
              .map(
                  one -> new ObjectMapper().createObjectNode().putPOJO(medium.name(), one.pixels()))
              .map(json -> kind.decode(new Input("", json.toString())))
              .toList();
      List<float[]> embeddings =
          medium.read(pictures).stream().map(Medium.Reading::embedding).toList();
      Function<List<float[]>, List<float[]>> network =
          member(Stack.from(parts.learned(), "students/pixels").orElseThrow()).load(compute);
      Function<List<float[]>, List<float[]>> head =
          member(Stack.from(parts.learned(), "heads").orElseThrow()).load(compute);
      int width = embeddings.get(0).length;
      Function<List<float[]>, List<float[]>> lastLayer =
          new Stack(
                  new int[] {width},
                  Scaling.NONE,
                  Layers.dense(1, new SplittableRandom(0), width, kind.layout().classes().size()))
              .load(compute);
      double batched =
          fastest(
              () ->
                  kind.layout().groups().stream()
                      .filter(Group::hasMutants)
                      .forEach(group -> kind.run(group, items)));
      IntConsumer oneByOne =
          i -> {
            Picture picture = pictures.get(i);
            medium
                .changes()
                .forEach(change -> medium.outputs(List.of(change.apply().apply(picture))));
            repeat(Study.FOLDS, network, medium.sketch(picture));
            repeat(Study.FOLDS, head, embeddings.get(i));
            repeat(PERTURBED, lastLayer, embeddings.get(i));
          };
      double single = fastest(() -> IntStream.range(0, IMAGES).forEach(oneByOne));
      MarkdownTable table =
          new MarkdownTable(
              "Mutants", "Batched, images/s", "One call per mutant and image, images/s", "Ratio");
      table.row(
          String.valueOf(kind.layout().mutants()),
          "%,.0f".formatted(IMAGES / batched),
          "%,.0f".formatted(IMAGES / single),
          "%.1f".formatted(single / batched));
      return table;
    }
  }

  private static void repeat(
      int times, Function<List<float[]>, List<float[]>> mutant, float[] input) {
    IntStream.range(0, times).forEach(unused -> requireNonNull(mutant.apply(List.of(input))));
  }

  /** The first member; the others cost the same. */
  private static Stack member(Stack stack) {
    Map<String, Tensor> weights = new HashMap<>();
    for (Map.Entry<String, Tensor> named : stack.weights().entrySet()) {
      int[] shape = named.getValue().shape().clone();
      shape[0] /= stack.members();
      float[] all = named.getValue().data();
      weights.put(
          named.getKey(), new Tensor(shape, Arrays.copyOf(all, all.length / stack.members())));
    }
    return new Stack(stack.shape(), stack.scaling(), weights);
  }

  private static double fastest(Runnable work) {
    return IntStream.range(0, ROUNDS)
        .mapToDouble(round -> Timing.seconds(work))
        .min()
        .orElseThrow();
  }
}
