package dev.mutarank.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The arguments of one run of the launcher. */
record Arguments(List<String> words) {
  static Arguments of(Object... words) {
    return new Arguments(List.of()).with(words);
  }

  /** A {@code prepare} command that still lacks its {@code --out}. */
  static Arguments prepare(Path model, Path data, Path labels) {
    return of("prepare", "--model", model, "--data", data, "--labels", labels);
  }

  /** The same, on the training rows and labels in a table's folder. */
  static Arguments prepare(Path model, Path table) {
    return prepare(model, table.resolve("train.csv.gz"), table.resolve("train-labels.csv"));
  }

  /** A {@code run} command that serves the bundle under each name. */
  static Arguments run(Path bundle, List<String> names) {
    return of("run").with(names.stream().map(name -> "--bundle=" + name + "=" + bundle).toArray());
  }

  Arguments with(Object... more) {
    return new Arguments(
        Stream.concat(words.stream(), Stream.of(more).map(String::valueOf)).toList());
  }

  /** The whole command, starting with the launcher. */
  List<String> command() {
    return commandIn(Places.ROOT);
  }

  /** The same with the launcher of another checkout. */
  List<String> commandIn(Path checkout) {
    return of(checkout.resolve("mutarank")).with(words.toArray()).words();
  }
}
