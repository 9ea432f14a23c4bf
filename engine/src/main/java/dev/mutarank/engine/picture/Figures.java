package dev.mutarank.engine.picture;

import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Base64;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Draws what a labeler or a report shows. */
public final class Figures {
  private static final int LONGEST_SIDE = 448;
  private static final int PLOT_HEIGHT = 150;
  private static final float[] HOT = {1, 0.25f, 0};
  private static final float[][] INKS = {
    {0.04f, 0.38f, 0.84f}, {0.76f, 0.34f, 0.04f}, {0, 0.53f, 0.42f}, {0.6f, 0.2f, 0.7f}
  };

  /** As many lines as a plot has colours. */
  public static final int MOST_LINES = INKS.length;

  private Figures() {}

  /** A picture with values beyond black or white is stretched to fit. */
  public static View.Figure of(String caption, Picture picture) {
    return new View.Figure(
        caption,
        Base64.getEncoder()
            .encodeToString(
                PictureCodec.encode(Geometry.within(shown(picture), LONGEST_SIDE), "png")));
  }

  /** The picture in dim grey, glowing where {@code heat} is high. */
  public static Picture overlay(Picture picture, Picture heat) {
    float[] grey = shown(picture).withChannels(1).pixels();
    return new Picture(
        3,
        picture.height(),
        picture.width(),
        Tensor.vector(
                3 * grey.length,
                i -> {
                  float glow = 0.7f * heat.pixels()[i % grey.length];
                  return glow * HOT[i / grey.length] + (1 - glow) * 0.85 * grey[i % grey.length];
                })
            .data());
  }

  /**
   * Lines from left to right on white, with {@code low} at the bottom and {@code high} at the top.
   */
  public static Picture plot(List<float[]> lines, double low, double high) {
    Picture plot =
        new Picture(3, PLOT_HEIGHT, LONGEST_SIDE, new float[3 * PLOT_HEIGHT * LONGEST_SIDE])
            .map(value -> 1);
    for (int line = 0; line < lines.size(); line++) {
      float[] values =
          Geometry.resize(
                  new Picture(1, 1, lines.get(line).length, lines.get(line)), 1, LONGEST_SIDE)
              .pixels();
      IntUnaryOperator row =
          x ->
              2
                  + (int)
                      Math.round(
                          (PLOT_HEIGHT - 6) * (high - values[x]) / Math.max(1e-30, high - low));
      for (int x = 0; x < LONGEST_SIDE; x++) {
        int here = row.applyAsInt(x);
        int before = row.applyAsInt(Math.max(0, x - 1));
        for (int y = Math.max(0, Math.min(here, before));
            y <= Math.min(PLOT_HEIGHT - 1, Math.max(here, before) + 1);
            y++) {
          for (int channel = 0; channel < 3; channel++) {
            plot.pixels()[(channel * PLOT_HEIGHT + y) * LONGEST_SIDE + x] = INKS[line][channel];
          }
        }
      }
    }
    return plot;
  }

  private static Picture shown(Picture picture) {
    DoubleSummaryStatistics range = picture.range();
    return range.getMin() < -0.01 || range.getMax() > 1.01 ? picture.stretched() : picture;
  }
}
