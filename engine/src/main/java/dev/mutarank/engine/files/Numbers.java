package dev.mutarank.engine.files;

import dev.mutarank.schemas.internal.Names;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Reads numbers as people and spreadsheets write them. */
public final class Numbers {
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern COMMA_GROUPS =
      Pattern.compile("[+-]?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?");
  private static final Pattern DOT_GROUPS =
      Pattern.compile("[+-]?[1-9]\\d{0,2}(\\.\\d{3})+(,\\d+)?");
  private static final Pattern WHOLE_WITH_COMMA = Pattern.compile("-?(?:0|[1-9]\\d*),0{1,2}");

  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9]\\d{0,2},\\d{3}");

  /** How numpy.savetxt writes every number. */
  private static final Pattern NUMPY = Pattern.compile("-?\\d\\.\\d{18}e\\+[01]\\d");

  private Numbers() {}

  /** The value of a cell, or NaN where it is not a number. A lone comma marks decimals. */
  public static double parse(String cell) {
    if (cell.length() == 1 && cell.charAt(0) >= '0' && cell.charAt(0) <= '9') {
      return cell.charAt(0) - '0';
    }
    if (isDigits(cell)) {
      return (double) Long.parseLong(cell);
    }
    if (PLAIN.matcher(cell).matches()) {
      return Double.parseDouble(cell);
    }
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return cell.equalsIgnoreCase("true") ? 1 : 0;
    }
    String text =
        withDecimalPoint(
            Normalizer.normalize(cell, Normalizer.Form.NFKC)
                .replaceFirst("^(?:\\((\\d.*)\\)|(\\d.*)-)$", "-$1$2")
                .replace('\u2212', '-')
                .replaceAll("(?<=\\d)[ '\u202f](?=\\d{3})", ""));
    return PLAIN.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
  }

  /** Turns "3.0" into "3", as an id or class that went through a float column; keeps "007". */
  public static String wholeForm(String text) {
    String plain = plainForm(text, true);
    return plain.equals(plain.strip()) ? Names.of(plain) : plain;
  }

  /**
   * Undoes how numpy.savetxt spells a number, and with {@code decimalCommas} how a spreadsheet
   * spells a whole one.
   */
  static String plainForm(String text, boolean decimalCommas) {
    if (text.indexOf('+') > 0 && NUMPY.matcher(text).matches()) {
      return new BigDecimal(text).stripTrailingZeros().toPlainString();
    }
    return decimalCommas && text.indexOf(',') > 0 && WHOLE_WITH_COMMA.matcher(text).matches()
        ? text.replace(',', '.')
        : text;
  }

  /** A float as Java writes it, but 12345678.0 and not 1.2345678E7, since it may be an id. */
  static String text(Number number) {
    double value = number.doubleValue();
    return value == Math.rint(value) && Math.abs(value) >= 1e7 && Math.abs(value) < 1e18
        ? (long) value + ".0"
        : number.toString();
  }

  /** Whether it is like "1,234", which could be about one or about a thousand. */
  public static boolean isAmbiguous(String text) {
    return text.indexOf(',') > 0 && AMBIGUOUS.matcher(text).matches();
  }

  /** Whether it is like "25.000". */
  static boolean mayGroupWithPoint(String text) {
    return isPlain(text) && DOT_GROUPS.matcher(text).matches();
  }

  static boolean isPlain(String text) {
    return PLAIN.matcher(text).matches();
  }

  private static boolean isDigits(String cell) {
    boolean digits = !cell.isEmpty() && cell.length() < 19;
    for (int i = 0; digits && i < cell.length(); i++) {
      digits = cell.charAt(i) >= '0' && cell.charAt(i) <= '9';
    }
    return digits;
  }

  private static String withDecimalPoint(String text) {
    if (COMMA_GROUPS.matcher(text).matches() && !isAmbiguous(text)) {
      return text.replace(",", "");
    }
    boolean grouped = !PLAIN.matcher(text).matches() && DOT_GROUPS.matcher(text).matches();
    return (grouped ? text.replace(".", "") : text).replace(',', '.');
  }
}
