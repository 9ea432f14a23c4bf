package dev.mutarank.engine.image;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.picture.Geometry;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.runtime.Batch;
import dev.mutarank.engine.runtime.Classifier;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/** Class activation maps: where in one image the model finds a class. */
final class ActivationMaps {
  /** Score-CAM costs one pass per map, so only the strongest are used. */
  private static final int MOST_MAPS = 64;

  private static final int GRID = 7;
  private static final int RANDOM_MAPS = 128;

  private final Classifier model;
  private final Tensor input;
  private final Picture picture;
  private final Optional<Tensor> own;
  private final List<Picture> maps;

  /** Per map, the log-probabilities of the image under it; then those of a black image. */
  private final List<float[]> masked;

  ActivationMaps(Classifier model, ImageFormat format, Picture picture) {
    this.model = model;
    this.picture = picture;
    input = format.batch(List.of(picture));
    own = model.maps(input).filter(found -> found.shape()[1] * found.shape()[2] > 1);
    maps = own.map(ActivationMaps::strongest).orElseGet(ActivationMaps::randomMaps);
    List<double[]> outputs =
        Stream.concat(maps.stream().map(this::mask), Stream.of(picture.map(value -> 0)))
            .map(
                one ->
                    Scores.doubles(
                        model.run(new Batch.Numbers(format.batch(List.of(one)))).get(0).outputs()))
            .toList();
    boolean logits = Scores.areLogits(outputs);
    masked = outputs.stream().map(one -> Scores.logProbabilities(one, logits)).toList();
  }

  /** Each method's heat map for the class, from 0 to 1 at the image's size. */
  Map<String, Picture> of(int c) {
    Map<String, Picture> heat = new LinkedHashMap<>(Map.of("Score-CAM", scoreCam(c)));
    Tensor gradient = own.flatMap(any -> model.gradient(input, c)).orElse(null);
    if (gradient != null) {
      Tensor all = own.orElseThrow();
      IntToDoubleFunction mean =
          map -> Arrays.stream(Scores.doubles(gradient.row(map))).average().orElseThrow();
      IntToDoubleFunction positive = map -> positiveWeight(gradient.row(map), all.row(map));
      heat.put("Grad-CAM", weighted(pictures(all), mean));
      heat.put("Grad-CAM++", weighted(pictures(all), positive));
    }
    return heat;
  }

  /**
   * A map's weight is the confidence that it keeps, above that of a black image, or of the average
   * random map.
   */
  private Picture scoreCam(int c) {
    double[] kept = masked.stream().mapToDouble(logs -> Math.exp(logs[c])).toArray();
    double base =
        own.isPresent()
            ? kept[maps.size()]
            : Arrays.stream(kept, 0, maps.size()).average().orElseThrow();
    return weighted(maps, map -> kept[map] - base);
  }

  /** Grad-CAM++: the positive gradients, each weighted by g² / (2g² + g³ ΣA). */
  private static double positiveWeight(float[] gradient, float[] map) {
    double total = Arrays.stream(Scores.doubles(map)).sum();
    return Arrays.stream(Scores.doubles(gradient))
        .filter(g -> g > 0)
        .map(g -> g / Math.max(1e-6, 2 + g * total))
        .sum();
  }

  private Picture weighted(List<Picture> parts, IntToDoubleFunction weightOf) {
    Picture first = parts.get(0);
    float[] sum = new float[first.area()];
    for (int map = 0; map < parts.size(); map++) {
      float weight = (float) weightOf.applyAsDouble(map);
      for (int at = 0; at < sum.length; at++) {
        sum[at] += weight * parts.get(map).pixels()[at];
      }
    }
    return spread(
        new Picture(1, first.height(), first.width(), sum).map(value -> Math.max(0, value)));
  }

  private Picture mask(Picture map) {
    float[] mask = spread(map).pixels();
    return new Picture(
        picture.channels(),
        picture.height(),
        picture.width(),
        Tensor.vector(picture.pixels().length, i -> picture.pixels()[i] * mask[i % mask.length])
            .data());
  }

  private Picture spread(Picture map) {
    return Geometry.resize(map, picture.height(), picture.width()).stretched();
  }

  private static List<Picture> pictures(Tensor maps) {
    return maps.rows().stream()
        .map(map -> new Picture(1, maps.shape()[1], maps.shape()[2], map))
        .toList();
  }

  private static List<Picture> strongest(Tensor maps) {
    return pictures(maps).stream()
        .sorted(Comparator.comparingDouble(map -> -map.range().getSum()))
        .limit(MOST_MAPS)
        .toList();
  }

  /** They stand in where a model shows no convolution. */
  private static List<Picture> randomMaps() {
    SplittableRandom random = Seeds.stream(0, "maps");
    return pictures(
        Tensor.vector(RANDOM_MAPS * GRID * GRID, i -> random.nextInt(2))
            .reshape(RANDOM_MAPS, GRID, GRID));
  }
}
