package dev.mutarank.engine.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers as people and spreadsheets write them. */
public final class Numbers {
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern COMMA_GROUPS =
      Pattern.compile("[+-]?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?");
  private static final Pattern DOT_GROUPS =
      Pattern.compile("[+-]?[1-9]\\d{0,2}(\\.\\d{3})+(,\\d+)?");
  private static final Pattern WHOLE = Pattern.compile("(-?(?:0|[1-9]\\d*))[.,]0{1,2}");

  private Numbers() {}

  /**
   * The value of a cell, or NaN where it is not a number.
   *
   * @param commaIsDecimal how to read "1,234", the one spelling that could go either way
   */
  static double parse(String cell, boolean commaIsDecimal) {
    if (cell.length() == 1 && cell.charAt(0) >= '0' && cell.charAt(0) <= '9') {
      return cell.charAt(0) - '0';
    }
    if (PLAIN.matcher(cell).matches()) {
      return Double.parseDouble(cell);
    }
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return cell.equalsIgnoreCase("true") ? 1 : 0;
    }
    String text =
        withDecimalPoint(
            cell.replace('\u2212', '-').replaceAll("(?<=\\d)[ '\u202f](?=\\d{3})", ""),
            commaIsDecimal);
    return PLAIN.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
  }

  /** Turns "3.0" into "3", as an id or class that went through a float column; keeps "007". */
  public static String wholeForm(String text) {
    Matcher whole = WHOLE.matcher(text);
    return whole.matches() ? whole.group(1) : text;
  }

  static boolean isPlain(String text) {
    return PLAIN.matcher(text).matches();
  }

  private static String withDecimalPoint(String text, boolean commaIsDecimal) {
    boolean oneCommaOnly = text.indexOf(',') == text.lastIndexOf(',') && text.indexOf('.') < 0;
    if (COMMA_GROUPS.matcher(text).matches() && !(oneCommaOnly && commaIsDecimal)) {
      return text.replace(",", "");
    }
    boolean grouped = !PLAIN.matcher(text).matches() && DOT_GROUPS.matcher(text).matches();
    return (grouped ? text.replace(".", "") : text).replace(',', '.');
  }
}
