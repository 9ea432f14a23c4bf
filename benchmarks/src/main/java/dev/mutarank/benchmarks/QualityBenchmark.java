package dev.mutarank.benchmarks;

import static dev.mutarank.benchmarks.Cells.apfd;
import static dev.mutarank.benchmarks.Cells.calibration;
import static dev.mutarank.benchmarks.Cells.ceiling;
import static dev.mutarank.benchmarks.Cells.confidence;
import static dev.mutarank.benchmarks.Cells.gain;

import dev.mutarank.engine.rank.Methods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "quality",
    description =
        "Scores the default and paper recipes on Cora and CiteSeer. Takes about an hour on 2 cores.")
final class QualityBenchmark extends Benchmark {
  static final List<String> DATASETS = List.of("cora", "citeseer");
  private static final List<String> ARCHITECTURES = List.of("gat", "gcn", "graphsage", "tagcn");
  private static final List<Integer> SEEDS = List.of(0, 1, 2);
  private static final List<String> TRAININGS = List.of("published", "converged");
  private static final String PAPER = "paper";
  private static final String PAPER_UNDER_ATTACK = "graphsage";

  /** NodeRank's APFD in its paper, in the order of the data sets and architectures above. */
  private static final List<Double> PUBLISHED =
      List.of(.8326, .8021, .8121, .8164, .7319, .7203, .7325, .7199);

  enum Part {
    CONVERGED,
    FEW_LABELS,
    PUBLISHED,
    ATTACKS
  }

  @Option(
      names = "--parts",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Part> parts = List.of(Part.values());

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Keeps each trial's result. Default: benchmarks/target/trials.")
  private Path work = Places.ROOT.resolve("benchmarks/target/trials");

  @Option(
      names = "--resume",
      description =
          "Reuse the results of a run that was cut short. They are stale if the code has changed.")
  private boolean resume;

  @Override
  void run(Scratch scratch) throws IOException {
    TrialRunner runner = new TrialRunner(places, work, resume);
    for (Part part : parts) {
      switch (part) {
        case PUBLISHED -> places.publish("published", published(runner));
        case CONVERGED -> places.publish("converged", converged(runner));
        case FEW_LABELS -> places.publish("few-labels", fewLabels(runner));
        case ATTACKS -> places.publish("attacks", attacks(runner));
      }
    }
  }

  private static String published(TrialRunner runner) {
    List<Subject> ours = subjects(runner, "published", Methods.DEFAULT);
    List<Subject> paper = subjects(runner, "published", PAPER);
    MarkdownTable table =
        new MarkdownTable(
            "Model",
            "Default recipe",
            "Our `paper` recipe",
            "Published",
            "Best confidence",
            "Ceiling",
            "Default's ECE");
    for (int i = 0; i <= ours.size(); i++) {
      boolean mean = i == ours.size();
      List<Subject> own = mean ? ours : List.of(ours.get(i));
      double published =
          mean
              ? PUBLISHED.stream().mapToDouble(figure -> figure).average().orElseThrow()
              : PUBLISHED.get(i);
      table.row(
          mean ? "**Mean**" : ours.get(i).name(),
          apfd(own),
          apfd(mean ? paper : List.of(paper.get(i))),
          "%.4f".formatted(published),
          confidence(own),
          ceiling(own),
          calibration(own));
    }
    return table.toString();
  }

  private static String converged(TrialRunner runner) {
    List<Subject> ours = subjects(runner, "converged", Methods.DEFAULT);
    MarkdownTable table =
        new MarkdownTable(
            "Model",
            "Default recipe",
            "Best confidence",
            "Gain, with its 95% interval",
            "Ceiling",
            "Default's ECE");
    BiConsumer<String, List<Subject>> row =
        (name, own) ->
            table.row(name, apfd(own), confidence(own), gain(own), ceiling(own), calibration(own));
    ours.forEach(subject -> row.accept(subject.name(), List.of(subject)));
    row.accept("**Mean**", ours);
    return table.toString();
  }

  private static String fewLabels(TrialRunner runner) {
    MarkdownTable table =
        new MarkdownTable(
            "Labels and models",
            "Default recipe",
            "Least confidence",
            "Gain, with its 95% interval",
            "Worst model's gain",
            "First 1%",
            "First 10%",
            "Default's ECE");
    for (int labels : FewLabels.SIZES) {
      Map<String, List<Subject>> byTraining = drawn(runner, labels);
      byTraining.forEach(
          (training, own) ->
              table.row(
                  "%,d, %s".formatted(labels, training),
                  apfd(own),
                  confidence(own),
                  gain(own),
                  Cells.worstGain(own),
                  Cells.head(own, 1),
                  Cells.head(own, 10),
                  calibration(own)));
    }
    return table.toString();
  }

  /** All models of a data set run on one draw before the next, so that they share its mutants. */
  private static Map<String, List<Subject>> drawn(TrialRunner runner, int labels) {
    List<Integer> draws = IntStream.range(0, FewLabels.DRAWS).boxed().toList();
    Map<String, List<Subject>> byTraining = new LinkedHashMap<>();
    for (String dataset : DATASETS) {
      Function<String, Trial> template =
          training -> new Trial(dataset, training, Methods.DEFAULT, Trial.CLEAN, labels, 0);
      for (int draw : draws) {
        TRAININGS.forEach(training -> subjects(runner, template.apply(training), List.of(draw)));
      }
      for (String training : TRAININGS) {
        byTraining
            .computeIfAbsent(training, key -> new ArrayList<>())
            .addAll(subjects(runner, template.apply(training), draws));
      }
    }
    return byTraining;
  }

  private String attacks(TrialRunner runner) throws IOException {
    MarkdownTable table =
        new MarkdownTable(
            "Graph",
            "Default, four models",
            "Best confidence, four models",
            "Default, GraphSAGE",
            "`paper` recipe, GraphSAGE",
            "Best confidence, GraphSAGE",
            "Default's ECE");
    List<Subject> ours = new ArrayList<>();
    List<Subject> paper = new ArrayList<>();
    for (String dataset : DATASETS) {
      for (String attack : attackNames(dataset)) {
        List<Subject> own =
            subjects(
                runner,
                new Trial(dataset, "published", Methods.DEFAULT, attack, Trial.ALL_LABELS, 0),
                SEEDS);
        Trial trial =
            new Trial(
                dataset, "published-" + PAPER_UNDER_ATTACK, PAPER, attack, Trial.ALL_LABELS, 0);
        Subject theirs = new Subject(dataset, PAPER_UNDER_ATTACK, List.of(runner.result(trial)));
        table.row(attackRow(dataset + " " + attack, own, List.of(theirs)));
        ours.addAll(own);
        paper.add(theirs);
      }
    }
    table.row(attackRow("**Mean**", ours, paper));
    return table.toString();
  }

  private static String[] attackRow(String name, List<Subject> ours, List<Subject> paper) {
    List<Subject> sameModel =
        ours.stream().filter(subject -> subject.variant().equals(PAPER_UNDER_ATTACK)).toList();
    return new String[] {
      name,
      apfd(ours),
      confidence(ours),
      apfd(sameModel),
      apfd(paper),
      confidence(sameModel),
      calibration(ours)
    };
  }

  private List<String> attackNames(String dataset) throws IOException {
    try (Stream<Path> files = Files.list(places.graph(dataset).resolve("attacks"))) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> name.endsWith(".csv"))
          .map(name -> name.replace(".csv", ""))
          .sorted()
          .toList();
    }
  }

  private static List<Subject> subjects(TrialRunner runner, String training, String recipe) {
    return DATASETS.stream()
        .map(dataset -> new Trial(dataset, training, recipe, Trial.CLEAN, Trial.ALL_LABELS, 0))
        .flatMap(template -> subjects(runner, template, SEEDS).stream())
        .toList();
  }

  /**
   * Repeats a trial for each architecture and seed. A seed's models run one after another, so that
   * they share mutants.
   */
  private static List<Subject> subjects(TrialRunner runner, Trial template, List<Integer> seeds) {
    List<Subject> subjects =
        ARCHITECTURES.stream()
            .map(architecture -> new Subject(template.dataset(), architecture, new ArrayList<>()))
            .toList();
    for (int seed : seeds) {
      for (Subject subject : subjects) {
        subject.bySeed().add(runner.result(template.with(subject.variant(), seed)));
      }
    }
    return subjects;
  }
}
