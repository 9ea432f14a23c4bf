package dev.mutarank.papers.internal;

import dev.mutarank.engine.image.Transform;
import dev.mutarank.papers.ImageAttack;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Each {@link Transform} and each {@link ImageAttack}, under its own name. */
public enum ImageChange {
  BLUR,
  BRIGHTNESS,
  SHIFT,
  ROTATION,
  FGSM,
  PGD,
  CARLINI_WAGNER;

  /** The changes of the thesis's transformed set. */
  public static final List<ImageChange> TRANSFORMS = List.of(BLUR, BRIGHTNESS, SHIFT, ROTATION);

  /** The changes of its adversarial set. */
  public static final List<ImageChange> ATTACKS =
      Arrays.stream(values()).filter(change -> !TRANSFORMS.contains(change)).toList();

  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
