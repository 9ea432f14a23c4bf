package dev.mutarank.app.internal.settings;

import java.util.List;
import java.util.regex.Pattern;

/** Tells where the flags and values that an error names were set. */
final class Origins {
  private Origins() {}

  static String addTo(String message, List<Setting> settings) {
    List<String> origins =
        settings.stream()
            .filter(one -> names(message, one.flag()) || namesValue(message, one))
            .map(one -> one.flag() + " is set by " + one.origin())
            .distinct()
            .toList();
    return origins.isEmpty() ? message : message + " (" + String.join(", ", origins) + ")";
  }

  /** A file is named by its path, which may follow a model's name. A number may mean anything. */
  private static boolean namesValue(String message, Setting setting) {
    String value = setting.value().substring(setting.value().indexOf('=') + 1);
    boolean isPath = value.matches(".*[./\\\\].*") && !value.matches("\\d*\\.\\d*");
    return isPath ? names(message, value) : message.contains("'" + value + "'");
  }

  private static boolean names(String message, String word) {
    return Pattern.compile("(?<![\\w/.-])" + Pattern.quote(word) + "(?![\\w/-])")
        .matcher(message)
        .find();
  }
}
