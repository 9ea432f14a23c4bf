package dev.mutarank.app.internal.settings;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads lines of {@code key = value}. {@code Properties} would not do: it drops the backslashes of
 * a Windows path, and all but the last line of a repeated key.
 */
final class SettingsFile {
  private static final int LARGEST = 1 << 20;
  private static final Pattern LINE =
      Pattern.compile("(?:export )?([A-Za-z-][\\w.-]{0,59})\\s*[=:](.*)", Pattern.DOTALL);
  private static final Pattern QUOTED =
      Pattern.compile("([\"'])(.*?)\\1(?:\\s+#.*)?", Pattern.DOTALL);

  private SettingsFile() {}

  static List<Setting> read(Path file) {
    try {
      return parse(
          TextFile.read(file, LARGEST)
              .orElseThrow(
                  () -> new BadInputException(file + " is too large to be a settings file")),
          file.toString());
    } catch (IOException e) {
      throw BadInputException.cannot("read", file, e);
    }
  }

  static List<Setting> parse(String text, String name) {
    List<String> lines = text.lines().map(line -> line.replace('\u00A0', ' ').strip()).toList();
    return IntStream.range(0, lines.size())
        .filter(at -> !lines.get(at).isEmpty() && !lines.get(at).startsWith("#"))
        .mapToObj(at -> setting(lines.get(at), name + " line " + (at + 1)))
        .toList();
  }

  /** No message repeats a line, since a file that is named by mistake may hold secrets. */
  private static Setting setting(String line, String origin) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      throw new BadInputException(
          origin + " is no setting; write a flag's name and its value, such as prefix = fraud");
    }
    return new Setting(Setting.flagOf(parts.group(1)), value(parts.group(2), origin), origin);
  }

  private static String value(String text, String origin) {
    Matcher quoted = QUOTED.matcher(text.strip());
    if (quoted.matches()) {
      return quoted.group(2);
    }
    String value = text.replaceFirst("(?s)\\s#.*", "").strip();
    if (value.isEmpty()) {
      throw new BadInputException(origin + " has no value; give it one, or remove the line");
    }
    if (value.matches("(?s)[\"'\u2018\u201C].*")) {
      throw new BadInputException(
          origin + " has a quote that is curly or not closed; put the value in \"...\" or in none");
    }
    return value;
  }
}
