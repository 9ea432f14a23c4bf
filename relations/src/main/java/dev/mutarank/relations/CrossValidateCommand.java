package dev.mutarank.relations;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "evaluate",
    description = "Cross-validate each kernel on the built-in corpus, and print a table of AUC.")
final class CrossValidateCommand implements Runnable {
  private static final int REPEATS = 3;

  @Spec private CommandSpec spec;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    List<Example> corpus = Example.corpus();
    List<CodeGraph> graphs = corpus.stream().map(Example::graph).toList();
    List<List<double[][]>> kernels =
        Stream.of(Kernel.values()).map(kernel -> kernel.matrices(graphs, graphs.size())).toList();
    out.println(
        "| Relation | Holds / does not | Slice | Random walk | Graphlet | Node/path | Slice's balanced success | Slice, relatives apart |\n|---|--:|--:|--:|--:|--:|--:|--:|");
    for (Relation relation : Relation.values()) {
      List<Learner> learners =
          kernels.stream().map(kernel -> new Learner(kernel, corpus, relation)).toList();
      List<List<Learner.Quality>> runs =
          learners.stream().map(learner -> repeated(learner, true)).toList();
      Learner walks = learners.get(0);
      long kept = walks.rows().stream().filter(walks::holds).count();
      out.println(
          Stream.of(
                  Stream.of(relation.word(), kept + " / " + (walks.rows().size() - kept)),
                  runs.stream().map(one -> mean(one, Learner.Quality::auc)),
                  Stream.of(
                      mean(runs.get(0), Learner.Quality::balanced),
                      mean(repeated(walks, false), Learner.Quality::auc)))
              .flatMap(cells -> cells)
              .collect(Collectors.joining(" | ", "| ", " |")));
    }
    out.printf(
        Locale.ROOT,
        "%n%d functions in %d families, from %d libraries.%n",
        corpus.size(),
        corpus.stream().map(Example::family).distinct().count(),
        corpus.stream().map(Example::library).distinct().count());
  }

  private static List<Learner.Quality> repeated(Learner learner, boolean byFamily) {
    return IntStream.range(0, REPEATS)
        .parallel()
        .mapToObj(seed -> learner.quality(seed, byFamily))
        .toList();
  }

  private static String mean(List<Learner.Quality> runs, ToDoubleFunction<Learner.Quality> figure) {
    return String.format(
        Locale.ROOT, "%.3f", runs.stream().mapToDouble(figure).average().orElseThrow());
  }
}
