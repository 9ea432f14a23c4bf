package dev.mutarank.engine.files;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Names a model's outputs from the labels, in the order that scikit-learn gives classes. */
public final class ClassNames {
  private ClassNames() {}

  /**
   * One name per output.
   *
   * @param given the user's own list, or empty to infer it
   */
  public static List<String> resolve(
      List<String> given, Collection<String> labels, int outputs, Path source) {
    Set<String> seen = new TreeSet<>(labels);
    List<String> classes =
        given.isEmpty()
            ? infer(seen, outputs, source)
            : given.stream().map(String::strip).map(Numbers::wholeForm).toList();
    if (classes.size() != outputs || Set.copyOf(classes).size() != outputs) {
      throw new BadInputException(
          "--classes must name each of the model's %d outputs once, but is %s"
              .formatted(outputs, quote(String.join(",", classes))));
    }
    for (String label : seen) {
      if (!classes.contains(label)) {
        throw new BadInputException(
            "%s has the label %s, which --classes does not list; correct one of them"
                .formatted(source, quote(label)));
      }
    }
    return classes;
  }

  private static List<String> infer(Set<String> seen, int outputs, Path source) {
    List<String> indices = IntStream.range(0, outputs).mapToObj(String::valueOf).toList();
    if (indices.containsAll(seen)) {
      return indices;
    }
    if (seen.size() != outputs) {
      throw new BadInputException(
          "%s has %d different labels (%s) but the model has %d outputs; correct the labels, or list the outputs in order with --classes"
              .formatted(source, seen.size(), quote(String.join(",", seen)), outputs));
    }
    return sorted(seen);
  }

  /** By value if all are numbers, and else as text. */
  public static List<String> sorted(Collection<String> names) {
    return names.stream().allMatch(Numbers::isPlain)
        ? names.stream().sorted(Comparator.comparingDouble(Double::parseDouble)).toList()
        : names.stream().sorted().toList();
  }
}
