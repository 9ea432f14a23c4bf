package dev.mutarank.engine.files;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Refuses labels that are not one class each, since every distinct value would silently become a
 * class.
 */
final class LabelShape {
  static final int MOST_CLASSES = 10_000;
  private static final int FEWEST_TO_TELL = 10;
  private static final Pattern TAG_SEPARATOR = Pattern.compile("[|;,]");
  private static final Pattern RANGE = Pattern.compile("\\[(-?inf|[-\\d.]+), *(inf|[-\\d.]+)]");

  private LabelShape() {}

  static void check(Path file, Collection<String> labels) {
    Set<String> distinct = new TreeSet<>(labels);
    Set<String> firstTags =
        distinct.stream()
            .filter(label -> label.contains("|"))
            .map(label -> label.substring(0, label.indexOf('|')))
            .collect(Collectors.toSet());
    distinct.stream()
        .filter(label -> isList(label, distinct, firstTags))
        .findFirst()
        .ifPresent(
            label -> {
              throw new BadInputException(
                  "%s has lists of tags as labels, such as %s, and no single class; add --task multi-label"
                      .formatted(file, quote(label)));
            });
    if (areMeasurements(distinct, labels.size())) {
      throw new BadInputException(
          "%s has %d different numbers among %d labels, as a regression has; add --task regression with a --tolerance, or name the column of classes with --label-column"
              .formatted(file, distinct.size(), labels.size()));
    }
    if (distinct.size() > MOST_CLASSES) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "%s has %,d different labels, and the limit is %,d classes; check --label-column, or merge rare classes",
              file,
              distinct.size(),
              MOST_CLASSES));
    }
  }

  /**
   * A class may have a comma in its name, or be a path such as "home|garden". Tags also turn up
   * alone, or in another place.
   */
  private static boolean isList(String label, Set<String> distinct, Set<String> firstTags) {
    if (label.startsWith("[") && label.endsWith("]") && label.contains(",")) {
      return !RANGE.matcher(label).matches();
    }
    List<String> tags = TAG_SEPARATOR.splitAsStream(label).map(String::strip).toList();
    return tags.size() > 1
        && Double.isNaN(Numbers.parse(label))
        && (distinct.containsAll(tags)
            || (distinct.size() >= FEWEST_TO_TELL && firstTags.contains(tags.get(1))));
  }

  /** Half stars and class codes are numbers too, but they repeat, or lie close together. */
  private static boolean areMeasurements(Set<String> distinct, int labels) {
    double[] numbers = distinct.stream().mapToDouble(Numbers::parse).toArray();
    if (numbers.length < FEWEST_TO_TELL || Arrays.stream(numbers).anyMatch(Double::isNaN)) {
      return false;
    }
    return Arrays.stream(numbers).anyMatch(value -> value != Math.rint(value))
        ? 4 * numbers.length > labels
        : 2 * numbers.length > labels
            && StatUtils.max(numbers) - StatUtils.min(numbers) > MOST_CLASSES;
  }
}
