package dev.mutarank.benchmarks;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "images",
    description =
        "Rank Fashion-MNIST, clean, transformed and attacked; test the detectors; time batching. About 20 minutes.")
final class ImagesBenchmark extends Benchmark {
  private static final List<String> PUBLISHED =
      List.of("meta-model", "variation", "flipout", "mus", "lsa", "dsa", "mcp");

  @Mixin private Fashion fashion;

  @Option(
      names = "--foreign",
      required = true,
      paramLabel = "FILE",
      description = "An IDX file of other images, such as MNIST's test digits.")
  private Path foreign;

  @Override
  void run(Scratch scratch) throws IOException {
    ModelFile model = ModelFile.read(places.fashion().resolve("cnn.onnx"));
    try (Compute compute = new Compute("cpu")) {

      DeepTrial ours = prepare(model, Methods.DEFAULT, false, compute);
      places.publish("batching", Batching.measure(ours.file(), fashion.testPictures(), compute));
      DeepTrial paper = prepare(model, "paper", true, compute);
      List<ImageSets.TestSet> sets = ImageSets.of(fashion, paper.file(), scratch, compute);
      List<DeepTrial.Scored> byOurs = score(ours, sets, compute);
      List<DeepTrial.Scored> byPaper = score(paper, sets, compute);
      places.publish(
          "images",
          ranking(byOurs, byPaper)
              + "\nThe default bundle took %.0f s to prepare, and ranks %,.0f images/s.\n"
                  .formatted(ours.prepareSeconds(), byOurs.get(0).perSecond()));
      MarkdownTable detectors =
          new MarkdownTable(
              "Detector",
              "AUROC",
              "Foreign images flagged",
              "Clean",
              "Transformed set",
              "Attacked set");
      detectors.row("Mahalanobis", detector(ours, byOurs, compute));
      detectors.row("VAE", detector(paper, byPaper, compute));
      places.publish("detectors", detectors);
    }
  }

  private DeepTrial prepare(ModelFile model, String recipe, boolean vae, Compute compute)
      throws IOException {
    return fashion.prepare(Fashion.images(model, vae, compute), recipe, compute);
  }

  private static List<DeepTrial.Scored> score(
      DeepTrial trial, List<ImageSets.TestSet> sets, Compute compute) {
    return sets.stream().map(set -> set.scoredBy(trial, compute)).toList();
  }

  private static MarkdownTable ranking(List<DeepTrial.Scored> ours, List<DeepTrial.Scored> paper) {
    MarkdownTable table = new MarkdownTable("APFD", "Clean", "Transformed", "Attacked");
    BiConsumer<String, IntFunction<String>> row =
        (name, cell) -> table.row(name, cell.apply(0), cell.apply(1), cell.apply(2));
    row.accept("**default**", i -> "**" + ours.get(i).apfd(Methods.DEFAULT) + "**");
    PUBLISHED.forEach(method -> row.accept(method, i -> paper.get(i).apfd(method)));
    row.accept("best confidence score", i -> "%.4f".formatted(ours.get(i).confidence().apfd()));
    row.accept("ceiling", i -> "%.4f".formatted(ours.get(i).confidence().ceiling()));
    row.accept(
        "default less meta-model",
        i -> ours.get(i).gainOver(paper.get(i).evaluator().order(PUBLISHED.get(0))));
    row.accept("the model's accuracy", i -> ours.get(i).accuracy());
    return table;
  }

  private List<String> detector(DeepTrial trial, List<DeepTrial.Scored> sets, Compute compute) {
    Map<String, String> anyLabel =
        IntStream.range(0, sets.get(0).features().size())
            .boxed()
            .collect(Collectors.toMap(String::valueOf, i -> ""));
    List<Features> strangers = trial.score(foreign, Optional.empty(), anyLabel, compute).features();
    Bundle bundle = compute.own(Bundle.open(trial.file()));
    int place = bundle.featurizer().names().indexOf(Group.STRANGENESS.name());
    List<Labeled> both =
        Stream.concat(
                sets.get(0).features().stream().map(one -> new Labeled(one, one.answer(), true)),
                strangers.stream().map(one -> new Labeled(one, -1, true)))
            .toList();
    List<String> cells = new ArrayList<>();
    cells.add("%.4f".formatted(Ordering.of(both, one -> one.values()[place]).auroc()));
    cells.add(flagged(strangers, place));
    sets.forEach(set -> cells.add(flagged(set.features(), place)));
    return cells;
  }

  private static String flagged(List<Features> set, int place) {
    long count = set.stream().filter(one -> one.values()[place] > 1).count();
    return "%.1f%%".formatted(100.0 * count / set.size());
  }
}
