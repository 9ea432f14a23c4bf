package dev.mutarank.engine.image;

import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.picture.Geometry;
import dev.mutarank.engine.picture.Picture;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Small copies of images, for the networks that mutarank trains itself. */
public record Sketches(int channels, int height, int width) {
  private static final int SHORTEST = 12;
  private static final int LONGEST = 32;

  /**
   * The share of lessons that are shifted or turned, so that the networks still know such images
   * when the model does not.
   */
  private static final double MOVED = 0.25;

  private static final double STRENGTH = 0.75;

  static Sketches of(ImageFormat format) {
    return new Sketches(format.channels(), side(format.height()), side(format.width()));
  }

  public int[] shape() {
    return new int[] {channels, height, width};
  }

  float[] sketch(Picture picture) {
    return Geometry.resize(picture, height, width).pixels();
  }

  /** The lesson of a seeded stream may be moved; that of {@link Stack#AS_IT_IS} never is. */
  Function<SplittableRandom, float[]> lesson(Picture picture) {
    Picture small = new Picture(channels, height, width, sketch(picture));
    return random ->
        random.equals(Stack.AS_IT_IS) || random.nextDouble() >= MOVED
            ? small.pixels()
            : (random.nextBoolean() ? Transform.SHIFT : Transform.ROTATION)
                .apply(
                    small,
                    random.nextDouble(-STRENGTH, STRENGTH),
                    random.nextDouble(-STRENGTH, STRENGTH))
                .pixels();
  }

  private static int side(int given) {
    return Math.max(SHORTEST, Math.min(LONGEST, given));
  }
}
