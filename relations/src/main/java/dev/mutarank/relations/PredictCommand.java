package dev.mutarank.relations;

import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "predict",
    description = "List the likely relations of a jar's numeric functions. It runs none of them.")
final class PredictCommand implements Runnable {
  @Spec private CommandSpec spec;
  @Mixin private Subjects subjects;

  @Override
  public void run() {
    subjects.predict().forEach(this::print);
  }

  private void print(NumericFunction function, Set<Relation> likely) {
    String words = likely.stream().map(Relation::word).collect(Collectors.joining(", "));
    String line = function.name() + ": " + (likely.isEmpty() ? "none" : words);
    spec.commandLine().getOut().println(Relations.printable(line));
  }
}
