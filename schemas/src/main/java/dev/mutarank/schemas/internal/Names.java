package dev.mutarank.schemas.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one spelling of an id or a label, in every file format and on every topic. */
public final class Names {
  private static final Pattern WHOLE = Pattern.compile("(-?(?:0|[1-9]\\d*))\\.0{1,2}");

  private Names() {}

  /**
   * Trims it, and turns "3.0" into "3", since it may have gone through a float column. "007" stays.
   */
  public static String of(String text) {
    String name = text.strip();
    if (!name.endsWith(".0") && !name.endsWith(".00")) {
      return name;
    }
    Matcher whole = WHOLE.matcher(name);
    return whole.matches() ? whole.group(1) : name;
  }
}
