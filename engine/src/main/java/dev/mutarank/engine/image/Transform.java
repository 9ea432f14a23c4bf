package dev.mutarank.engine.image;

import dev.mutarank.engine.picture.Geometry;
import dev.mutarank.engine.picture.Picture;
import java.util.Locale;

/** The changes that input mutants make to an image, and that should leave its class as it is. */
public enum Transform {
  BLUR,
  BRIGHTNESS,
  SHIFT,
  ROTATION;

  /** Its family among the mutants. */
  String family() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Applies it. At a strength of 1 or -1, it blurs over a tenth of the side, changes the brightness
   * by a tenth, shifts by a fifth, or turns by 30 degrees.
   *
   * @param second the strength of a shift's other axis
   */
  public Picture apply(Picture picture, double strength, double second) {
    return switch (this) {
      case BLUR ->
          Geometry.blur(
              picture, 1 + Math.abs(strength) * 0.05 * Math.max(picture.height(), picture.width()));
      case BRIGHTNESS ->
          picture.map(value -> Math.min(Math.max(1, value), value * (1 + 0.1 * strength)));
      case SHIFT ->
          Geometry.move(
              picture, 0, pixels(strength, picture.width()), pixels(second, picture.height()));
      case ROTATION -> Geometry.move(picture, 30 * strength, 0, 0);
    };
  }

  private static int pixels(double strength, int side) {
    return (int) (Math.signum(strength) * Math.max(1, Math.round(Math.abs(strength) * 0.2 * side)));
  }
}
