package dev.mutarank.relations;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "corpus",
    hidden = true,
    description =
        "Label the numeric functions of some jars by running them, and write them as a corpus.")
final class CorpusCommand implements Callable<Integer> {
  private static final int MOST_NODES = 200;

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "JAR", arity = "1..*")
  private List<Path> jars = List.of();

  @Option(names = "--out", required = true, paramLabel = "FILE")
  private Path out;

  /**
   * A function is kept if it runs, visibly reads its array, and has a graph that no earlier one
   * has.
   */
  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<CodeGraph, Example> corpus = new LinkedHashMap<>();
    try (Checker checker = new Checker(jars, 0)) {
      for (Path path : jars) {
        Jar jar = new Jar(path);
        String library = String.valueOf(path.getFileName()).replace(".jar", "");
        for (NumericFunction function : jar.functions()) {
          CodeGraph graph = GraphBuilder.of(function, jar);
          if (graph.labels().contains("element")
              && graph.labels().size() <= MOST_NODES
              && !corpus.containsKey(graph)) {
            Map<Relation, Boolean> holds =
                labels(checker.check(function, EnumSet.allOf(Relation.class)));
            if (holds.size() >= Relation.values().length - 1) {
              corpus.put(
                  graph,
                  new Example(library, function.name(), Families.of(function), holds, graph));
            }
          }
        }
      }
    }
    Files.write(out, corpus.values().stream().map(Example::toJson).toList());
    spec.commandLine().getOut().println("Wrote " + corpus.size() + " functions to " + out);
    return 0;
  }

  private static Map<Relation, Boolean> labels(Map<Relation, Checker.Finding> findings) {
    Map<Relation, Boolean> holds = new EnumMap<>(Relation.class);
    findings.forEach(
        (relation, finding) -> {
          if (!(finding instanceof Checker.Finding.Untested)) {
            holds.put(relation, finding instanceof Checker.Finding.Held);
          }
        });
    return holds;
  }
}
