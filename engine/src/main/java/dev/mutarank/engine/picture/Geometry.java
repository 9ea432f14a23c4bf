package dev.mutarank.engine.picture;

import java.util.List;

/** Resizes and moves pictures. */
public final class Geometry {
  private Geometry() {}

  /** Bilinear, and averaging where it shrinks, as Pillow and torchvision resize. */
  public static Picture resize(Picture picture, int height, int width) {
    float[] wide = along(picture.pixels(), picture.width(), width, 1, 1);
    return new Picture(
        picture.channels(), height, width, along(wide, picture.height(), height, width, 1));
  }

  /** Shrinks a picture, if need be, until neither side is longer than {@code side}. */
  public static Picture within(Picture picture, int side) {
    double factor = Math.min(1, (double) side / Math.max(picture.height(), picture.width()));
    return resize(
        picture,
        (int) Math.max(1, Math.round(picture.height() * factor)),
        (int) Math.max(1, Math.round(picture.width() * factor)));
  }

  /** Averages each pixel with those less than {@code radius} away. */
  public static Picture blur(Picture picture, double radius) {
    float[] wide = along(picture.pixels(), picture.width(), picture.width(), 1, radius);
    return new Picture(
        picture.channels(),
        picture.height(),
        picture.width(),
        along(wide, picture.height(), picture.height(), picture.width(), radius));
  }

  /** The largest central part whose sides are as {@code height} to {@code width}. */
  public static Picture centre(Picture picture, int height, int width) {
    double factor = Math.min((double) picture.height() / height, (double) picture.width() / width);
    int rows = (int) Math.max(1, Math.round(height * factor));
    int columns = (int) Math.max(1, Math.round(width * factor));
    return sample(
        picture,
        rows,
        columns,
        new double[] {
          1,
          0,
          Math.rint((picture.width() - columns) / 2.0),
          0,
          1,
          Math.rint((picture.height() - rows) / 2.0)
        });
  }

  /**
   * Turns a picture clockwise about its centre, then moves it by whole pixels. What comes into view
   * repeats the edge.
   */
  public static Picture move(Picture picture, double degrees, int right, int down) {
    double cos = Math.cos(Math.toRadians(degrees));
    double sin = Math.sin(Math.toRadians(degrees));
    double x = (picture.width() - 1) / 2.0;
    double y = (picture.height() - 1) / 2.0;
    return sample(
        picture,
        picture.height(),
        picture.width(),
        new double[] {
          cos,
          sin,
          x - cos * (x + right) - sin * (y + down),
          -sin,
          cos,
          y + sin * (x + right) - cos * (y + down)
        });
  }

  /** Applies an Exif orientation, from 1 to 8. */
  static Picture upright(Picture picture, int orientation) {
    if (orientation < 2 || orientation > 8) {
      return picture;
    }
    int across = List.of(2, 3, 7, 8).contains(orientation) ? -1 : 1;
    int down = List.of(3, 4, 6, 7).contains(orientation) ? -1 : 1;
    int left = across < 0 ? picture.width() - 1 : 0;
    int top = down < 0 ? picture.height() - 1 : 0;
    return orientation <= 4
        ? sample(
            picture,
            picture.height(),
            picture.width(),
            new double[] {across, 0, left, 0, down, top})
        : sample(
            picture,
            picture.width(),
            picture.height(),
            new double[] {0, across, left, down, 0, top});
  }

  /** {@code from} is the 2 by 3 matrix that says where each new pixel lies in the old picture. */
  private static Picture sample(Picture old, int height, int width, double[] from) {
    float[] pixels = new float[old.channels() * height * width];
    float[] source = old.pixels();
    for (int row = 0; row < height; row++) {
      for (int column = 0; column < width; column++) {
        double x =
            Math.max(0, Math.min(old.width() - 1, from[0] * column + from[1] * row + from[2]));
        double y =
            Math.max(0, Math.min(old.height() - 1, from[3] * column + from[4] * row + from[5]));
        float right = (float) (x - (int) x);
        float below = (float) (y - (int) y);
        int corner = ((int) y) * old.width() + (int) x;
        int next = right > 0 ? 1 : 0;
        int under = below > 0 ? old.width() : 0;
        for (int channel = 0; channel < old.channels(); channel++) {
          int at = channel * old.area() + corner;
          pixels[(channel * height + row) * width + column] =
              (1 - below) * ((1 - right) * source[at] + right * source[at + next])
                  + below * ((1 - right) * source[at + under] + right * source[at + under + next]);
        }
      }
    }
    return new Picture(old.channels(), height, width, pixels);
  }

  /** Resamples the axis that has {@code size} entries, {@code stride} apart, under a triangle. */
  private static float[] along(float[] values, int size, int wanted, int stride, double radius) {
    if (size == wanted && radius == 1) {
      return values;
    }
    int blocks = values.length / (size * stride);
    float[] result = new float[blocks * wanted * stride];
    double reach = radius * Math.max(1, (double) size / wanted);
    for (int to = 0; to < wanted; to++) {
      double centre = (to + 0.5) * size / wanted - 0.5;
      int first = (int) Math.max(0, Math.ceil(centre - reach));
      int last = (int) Math.min(size - 1, Math.floor(centre + reach));
      double total = 0;
      for (int from = first; from <= last; from++) {
        total += reach - Math.abs(from - centre);
      }
      for (int from = first; from <= last; from++) {
        float weight = (float) ((reach - Math.abs(from - centre)) / total);
        for (int block = 0; block < blocks; block++) {
          for (int i = 0; i < stride; i++) {
            result[(block * wanted + to) * stride + i] +=
                weight * values[(block * size + from) * stride + i];
          }
        }
      }
    }
    return result;
  }
}
