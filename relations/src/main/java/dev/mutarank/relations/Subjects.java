package dev.mutarank.relations;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that choose a jar's functions, and the prediction of their relations. */
final class Subjects {
  /** The kernels' cost grows with the square of this. */
  private static final int MOST_NODES = 2_000;

  @Parameters(paramLabel = "JAR", description = "A jar, or a folder of class files.")
  Path path;

  @Option(
      names = "--function",
      paramLabel = "TEXT",
      description = "Only the functions whose name has this in it.")
  private String part = "";

  @Option(
      names = "--kernel",
      paramLabel = "NAME",
      description = "slice (default), random-walk, graphlet or node-path.")
  private Kernel kernel = Kernel.SLICE;

  /** Each chosen function, with the same relations. */
  Map<NumericFunction, Set<Relation>> with(Set<Relation> relations) {
    Map<NumericFunction, Set<Relation>> subjects = new LinkedHashMap<>();
    chosen(new Jar(path)).forEach(function -> subjects.put(function, relations));
    return subjects;
  }

  private List<NumericFunction> chosen(Jar jar) {
    List<NumericFunction> functions =
        jar.functions().stream().filter(function -> function.name().contains(part)).toList();
    if (functions.isEmpty()) {
      throw new UsageException(
          path
              + " has no such function; it must be public, and take one or two arrays of double, float, int or long to one number");
    }
    return functions;
  }

  /**
   * Each chosen function, with the relations that it is likely to keep. One that is too large to
   * judge gets none.
   */
  Map<NumericFunction, Set<Relation>> predict() {
    Jar jar = new Jar(path);
    List<NumericFunction> functions = chosen(jar);
    List<Example> corpus = Example.corpus();
    List<CodeGraph> graphs = new ArrayList<>(corpus.stream().map(Example::graph).toList());
    Map<NumericFunction, Integer> rows = new HashMap<>();
    Map<NumericFunction, Set<Relation>> likely = new LinkedHashMap<>();
    for (NumericFunction function : functions) {
      CodeGraph graph = GraphBuilder.of(function, jar);
      likely.put(function, EnumSet.noneOf(Relation.class));
      if (graph.labels().size() <= MOST_NODES) {
        rows.put(function, graphs.size());
        graphs.add(graph);
      }
    }
    List<double[][]> kernels = kernel.matrices(graphs, corpus.size());
    for (Relation relation : Relation.values()) {
      Learner learner = new Learner(kernels, corpus, relation);
      IntToDoubleFunction model = learner.fit(learner.rows());
      rows.forEach(
          (function, row) -> {
            if (model.applyAsDouble(row) > 0
                && !(relation == Relation.INVERTIVE && function.takesWholeNumbers())) {
              requireNonNull(likely.get(function)).add(relation);
            }
          });
    }
    return likely;
  }
}
