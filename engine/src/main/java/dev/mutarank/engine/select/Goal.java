package dev.mutarank.engine.select;

import java.util.Locale;

/** What labels are spent on. */
public enum Goal {
  MISTAKES,
  ACCURACY,
  RETRAINING;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
