package dev.mutarank.app.internal.settings;

import java.util.Locale;

/**
 * A value for a flag.
 *
 * @param flag with its dashes, such as {@code --prefix}
 * @param origin a variable's name, or a file and line
 */
record Setting(String flag, String value, String origin) {
  static final String VARIABLES = "MUTARANK_";

  /** The flag that a key or a variable's name stands for, however it is spelled. */
  static String flagOf(String name) {
    return "--"
        + name.toLowerCase(Locale.ROOT).replaceAll("[_.]", "-").replaceFirst("^(--|mutarank-)", "");
  }

  static String variableOf(String flag) {
    return VARIABLES + flag.substring(2).toUpperCase(Locale.ROOT).replace('-', '_');
  }

  Setting with(String otherValue) {
    return new Setting(flag, otherValue, origin);
  }
}
