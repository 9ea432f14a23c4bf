package dev.mutarank.engine.image;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.picture.Geometry;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a model expects of an image.
 *
 * @param crop whether an image of other proportions loses its edges, and is not squeezed
 * @param mean per channel, or one for all; as {@code std}, for pixels from 0 to {@code white}
 */
public record ImageFormat(
    int channels,
    int height,
    int width,
    Order order,
    boolean crop,
    float white,
    List<Float> mean,
    List<Float> std) {
  private static final int LONGEST_SIDE = 1_024;

  /** How the model's input is laid out. */
  public enum Order {
    CHANNELS_FIRST,
    CHANNELS_LAST,
    ROWS,
    FLAT
  }

  /**
   * What the user says; a size or a number of channels of 0 is left to the model or the first
   * image.
   */
  public record Wishes(
      int channels,
      int height,
      int width,
      boolean crop,
      float white,
      List<Float> mean,
      List<Float> std) {
    public static final Wishes NONE = new Wishes(0, 0, 0, false, 1, List.of(0f), List.of(1f));
  }

  /** The model's own shape counts most, then the user's wishes, then the first image. */
  static ImageFormat of(int[] input, Wishes wishes, Picture first) {
    boolean last =
        input.length == 3 && (input[2] == 1 || input[2] == 3) && input[0] != 1 && input[0] != 3;
    Order order =
        input.length == 1
            ? Order.FLAT
            : input.length == 2 ? Order.ROWS : last ? Order.CHANNELS_LAST : Order.CHANNELS_FIRST;
    int[] fixed =
        input.length == 2
            ? new int[] {1, input[0], input[1]}
            : input.length != 3
                ? new int[3]
                : last ? new int[] {input[2], input[0], input[1]} : input;
    ImageFormat format =
        new ImageFormat(
            given(fixed[0], wishes.channels(), wishes.mean().size() == 3 ? 3 : first.channels()),
            given(fixed[1], wishes.height(), first.height()),
            given(fixed[2], wishes.width(), first.width()),
            order,
            wishes.crop(),
            wishes.white(),
            wishes.mean(),
            wishes.std());
    format.check(input);
    return format;
  }

  /** The picture at this size. */
  Picture fit(Picture picture) {
    return Geometry.resize(crop ? Geometry.centre(picture, height, width) : picture, height, width)
        .withChannels(channels);
  }

  /** Fitted pictures as the model's input. */
  Tensor batch(List<Picture> pictures) {
    int area = height * width;
    float[] values = new float[pictures.size() * channels * area];
    int stride = order == Order.CHANNELS_LAST ? channels : 1;
    for (int i = 0; i < pictures.size(); i++) {
      float[] pixels = pictures.get(i).pixels();
      for (int c = 0; c < channels; c++) {
        float centre = mean.get(c % mean.size());
        float spread = std.get(c % std.size());
        int start = i * pixels.length + (stride == 1 ? c * area : c);
        for (int at = 0; at < area; at++) {
          values[start + at * stride] = (pixels[c * area + at] * white - centre) / spread;
        }
      }
    }
    return new Tensor(
        switch (order) {
          case CHANNELS_FIRST -> new int[] {pictures.size(), channels, height, width};
          case CHANNELS_LAST -> new int[] {pictures.size(), height, width, channels};
          case ROWS -> new int[] {pictures.size(), height, width};
          case FLAT -> new int[] {pictures.size(), channels * area};
        },
        values);
  }

  String describe() {
    return "Images are %s to %dx%d (--image-size, --crop) in %s (--channels), with white at %s (--white), less a --mean of %s, over a --std of %s"
        .formatted(
            crop ? "cropped" : "squeezed",
            height,
            width,
            channels == 1 ? "grey" : "RGB",
            words(List.of(white)),
            words(mean),
            words(std));
  }

  private void check(int[] input) {
    if (input.length > 3
        || (channels != 1 && channels != 3)
        || (order == Order.FLAT && input[0] > 0 && input[0] != channels * height * width)) {
      throw new BadInputException(
          "the model takes inputs of the shape %s, which %dx%d images with %d channels do not fill; give --image-size and --channels (1 or 3), or its --predictions"
              .formatted(Arrays.toString(input), height, width, channels));
    }
    if (Math.max(height, width) > LONGEST_SIDE) {
      throw new BadInputException(
          "the model would be given %dx%d pixels, and the limit is 1,024 a side; give the size that it was trained on with --image-size"
              .formatted(height, width));
    }
    if (Stream.of(mean, std).anyMatch(values -> values.size() != 1 && values.size() != channels)
        || std.contains(0f)
        || !Stream.of(mean, std, List.of(white)).flatMap(List::stream).allMatch(Float::isFinite)) {
      throw new BadInputException(
          "--mean and --std need one number, or one for each of the %d channels, and --std no zero; correct them"
              .formatted(channels));
    }
  }

  private static int given(int... choices) {
    return Arrays.stream(choices).filter(choice -> choice > 0).findFirst().orElseThrow();
  }

  private static String words(List<Float> values) {
    return values.stream()
        .map(value -> Numbers.wholeForm(value.toString()))
        .collect(Collectors.joining(","));
  }
}
