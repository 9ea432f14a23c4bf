package dev.mutarank.engine.picture;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * Pixels by channel, row and column. Black is 0 and white is 1, unless an array was given
 * otherwise.
 */
public record Picture(int channels, int height, int width, float[] pixels) {
  private static final float[] LUMA = {0.299f, 0.587f, 0.114f};

  /** Above this, an array's numbers are bytes and not shares or standard scores. */
  private static final float LARGEST_SHARE = 16;

  /**
   * Reads an array of rows and columns, with its channels first, last or absent. One with a single
   * axis takes the shape {@code flat}, or is square.
   *
   * @throws BadInputException if it has no such shape
   */
  public static Picture of(NumberArray array, int[] flat) {
    Tensor values = array.values();
    int side = (int) Math.sqrt(values.data().length);
    int[] shape =
        values.shape().length != 1
            ? values.shape()
            : Tensor.size(flat) == values.data().length
                ? flat
                : side * side == values.data().length ? new int[] {side, side} : values.shape();
    Picture raw;
    if (shape.length == 2) {
      raw = new Picture(1, shape[0], shape[1], values.data());
    } else if (shape.length == 3 && shape[2] <= 4 && shape[2] <= shape[0]) {
      raw =
          new Picture(
              shape[2],
              shape[0],
              shape[1],
              values.reshape(shape[0] * shape[1], shape[2]).transpose().data());
    } else if (shape.length == 3 && shape[0] <= 4) {
      raw = new Picture(shape[0], shape[1], shape[2], values.data());
    } else {
      throw new BadInputException(
          "an array of the shape %s is no image; give rows and columns, with 1 to 4 channels first or last"
              .formatted(Arrays.toString(shape)));
    }
    float white = array.white() > 1 ? array.white() : raw.holdsBytes() ? 255 : 1;
    return raw.map(value -> value / white).opaque();
  }

  /** Gives each pixel another value. */
  public Picture map(DoubleUnaryOperator change) {
    float[] changed = new float[pixels.length];
    for (int i = 0; i < changed.length; i++) {
      changed[i] = (float) change.applyAsDouble(pixels[i]);
    }
    return new Picture(channels, height, width, changed);
  }

  public int area() {
    return height * width;
  }

  /** The same picture in grey or in colour. */
  public Picture withChannels(int wanted) {
    if (wanted == channels) {
      return this;
    }
    float[] changed = new float[wanted * area()];
    for (int i = 0; i < changed.length; i++) {
      changed[i] =
          channels == 1
              ? pixels[i % area()]
              : LUMA[0] * pixels[i]
                  + LUMA[1] * pixels[area() + i]
                  + LUMA[2] * pixels[2 * area() + i];
    }
    return new Picture(wanted, height, width, changed);
  }

  /** The same picture with its lowest value at 0 and its highest at 1. */
  public Picture stretched() {
    DoubleSummaryStatistics range = range();
    return map(
        value ->
            (value - range.getMin()) / Math.max(Float.MIN_NORMAL, range.getMax() - range.getMin()));
  }

  public DoubleSummaryStatistics range() {
    return IntStream.range(0, pixels.length).mapToDouble(i -> pixels[i]).summaryStatistics();
  }

  /** With 2 or 4 channels the last is alpha, and the picture is laid on white. */
  Picture opaque() {
    if (channels % 2 == 1) {
      return this;
    }
    float[] flat = new float[(channels - 1) * area()];
    for (int i = 0; i < flat.length; i++) {
      float alpha = pixels[flat.length + i % area()];
      flat[i] = alpha * pixels[i] + (1 - alpha);
    }
    return new Picture(channels - 1, height, width, flat);
  }

  private boolean holdsBytes() {
    boolean whole = true;
    float highest = 0;
    for (float value : pixels) {
      whole &= value == (int) value;
      highest = Math.max(highest, value);
    }
    return highest > (whole ? 1 : LARGEST_SHARE);
  }
}
