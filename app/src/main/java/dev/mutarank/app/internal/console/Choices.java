package dev.mutarank.app.internal.console;

import dev.mutarank.engine.rank.Methods;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads option values. */
public final class Choices {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6})([smhd])");

  private Choices() {}

  /** Reads an enum's constants as lower-case words with dashes. */
  public static <E> ITypeConverter<E> of(Class<E> type) {
    return text ->
        among(List.of(type.getEnumConstants()), one -> word(((Enum<?>) one).name()), text);
  }

  public static <E> E among(List<E> choices, Function<E, String> name, String text) {
    List<String> words = choices.stream().map(name).toList();
    if (!words.contains(word(text))) {
      throw new TypeConversionException("use one of " + String.join(", ", words));
    }
    return choices.get(words.indexOf(word(text)));
  }

  public static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text);
    if (!parts.matches()) {
      throw new TypeConversionException("write a time as 30s, 15m, 12h or 7d");
    }
    ChronoUnit unit =
        List.of(ChronoUnit.SECONDS, ChronoUnit.MINUTES, ChronoUnit.HOURS, ChronoUnit.DAYS)
            .get("smhd".indexOf(parts.group(2)));
    return Duration.of(Long.parseLong(parts.group(1)), unit);
  }

  static String word(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Reads a count. */
  public static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("[1-9]\\d{0,8}")) {
        throw new TypeConversionException("use a whole number from 1 to 999999999");
      }
      return Integer.valueOf(text);
    }
  }

  /** Reads a number from 0 to 1. */
  public static final class Share implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      if (!text.matches("\\d*\\.?\\d+([eE]-?\\d+)?") || Double.parseDouble(text) > 1) {
        throw new TypeConversionException("use a number from 0 to 1");
      }
      return Double.valueOf(text);
    }
  }

  /** Reads a port; 0 asks for any free one. */
  public static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
        throw new TypeConversionException("use a port from 0 to 65535");
      }
      return Integer.valueOf(text);
    }
  }

  /** Lists our own ranking methods in help. A wrong name lists them all. */
  public static final class MethodNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return List.of(
              Methods.DEFAULT,
              Methods.POOLED,
              Methods.CONFIDENCE,
              "or a published one from docs/reference/ranking.md")
          .iterator();
    }
  }
}
