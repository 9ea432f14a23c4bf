package dev.mutarank.relations;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description =
        "Run a jar's numeric functions against their likely relations, and print a counterexample to each that breaks. It runs the jar's code.")
final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private Subjects subjects;

  @Option(
      names = "--relations",
      paramLabel = "NAME",
      split = ",",
      description =
          "Any of permutative, additive, multiplicative, invertive, inclusive and exclusive. Default: the predicted ones.")
  private Set<Relation> named = Set.of();

  @Option(
      names = "--classpath",
      paramLabel = "JAR",
      split = "${sys:path.separator}",
      description = "Other jars that it needs.")
  private List<Path> classpath = List.of();

  @Option(names = "--seed", paramLabel = "N", description = "Seeds the arrays. Default: 0.")
  private long seed;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Checker.Finding> all = new ArrayList<>();
    try (Checker checker =
        new Checker(Stream.concat(Stream.of(subjects.path), classpath.stream()).toList(), seed)) {
      for (Map.Entry<NumericFunction, Set<Relation>> subject :
          (named.isEmpty() ? subjects.predict() : subjects.with(named)).entrySet()) {
        Map<Relation, Checker.Finding> findings =
            checker.check(subject.getKey(), subject.getValue());
        String hint =
            findings.isEmpty() ? ": no relation is likely; name some with --relations" : "";
        print(subject.getKey().name() + hint);
        findings.forEach(
            (relation, finding) ->
                print("  " + relation.word() + ": " + describe(relation, finding)));
        all.addAll(findings.values());
      }
    }
    long broken = all.stream().filter(Checker.Finding.Broken.class::isInstance).count();
    long held = all.stream().filter(Checker.Finding.Held.class::isInstance).count();
    long untested = all.size() - held - broken;
    String advice = " A break is a fault, or a relation that the function was never meant to keep.";
    String counts = held + " held, " + broken + " broke, and " + untested + " could not be tested.";
    print(broken == 0 ? counts : counts + advice);
    return broken == 0 && held > 0 ? 0 : Relations.BROKEN;
  }

  private void print(String line) {
    spec.commandLine().getOut().println(Relations.printable(line));
  }

  private static String describe(Relation relation, Checker.Finding finding) {
    if (finding instanceof Checker.Finding.Broken broken) {
      return "BROKEN. f(%s) = %s, but %s, f(%s) = %s; it %s"
          .formatted(
              arrays(broken.input()),
              number(broken.before()),
              relation.change,
              arrays(broken.followUp()),
              number(broken.after()),
              relation.demand());
    }
    return finding instanceof Checker.Finding.Held held
        ? "held in " + held.runs() + " trials"
        : "not tested, since " + ((Checker.Finding.Untested) finding).cause();
  }

  private static String arrays(List<double[]> arrays) {
    return arrays.stream()
        .map(array -> Arrays.stream(array).mapToObj(CheckCommand::number))
        .map(numbers -> numbers.collect(Collectors.joining(", ", "[", "]")))
        .collect(Collectors.joining(", "));
  }

  private static String number(double value) {
    return String.valueOf(value).replaceFirst("\\.0$", "");
  }
}
