package dev.mutarank.engine.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each class is a cloud around its own centre, and the logged model knows all centres. */
class ManyClassesTest {
  private static final List<String> CLASSES =
      IntStream.range(100, 160).mapToObj(c -> "c" + c).toList();
  private static final int WIDTH = 6;

  private final Random random = new Random(8);
  private final List<double[]> centres =
      Stream.generate(() -> noise(2)).limit(CLASSES.size()).toList();

  private record Point(String id, double[] place, int label) {}

  @Test
  void threeLabelsPerClassRankLikeConfidenceAndStayCalibrated(@TempDir Path folder)
      throws IOException {
    SampleTable.assumeXgboost();
    List<Point> test = points(2_000);

    try (Compute compute = new Compute("cpu");
        Bundle bundle = prepare(points(3 * CLASSES.size()), folder, compute)) {
      List<Features> features =
          bundle.features(
              bundle.kind(compute), test.stream().map(this::answered).toList(), Progress.SILENT);
      List<Labeled> labeled =
          IntStream.range(0, test.size())
              .mapToObj(i -> new Labeled(features.get(i), test.get(i).label, true))
              .toList();
      Ordering ours = Ordering.of(labeled, bundle.ranker().load(bundle.featurizer()));

      assertThat(bundle.featurizer().layout().groups()).map(Group::name).contains("linear");
      assertThat(ours.apfd()).isGreaterThan(Ordering.of(labeled, Features::doubt).apfd() - 0.005);
      assertThat(ours.calibrationError()).isLessThan(0.06);
    }
  }

  private Bundle prepare(List<Point> points, Path folder, Compute compute) throws IOException {
    Stream<String> lines =
        points.stream().map(point -> cells(point, "%2$s") + "," + CLASSES.get(point.label));
    Path table =
        Files.write(
            folder.resolve("train.csv"),
            Stream.concat(Stream.of("x0,x1,x2,x3,x4,x5,label"), lines).toList());
    TableSubject subject =
        TableSubject.read(
            Optional.empty(),
            new TableSubject.Sources(
                table, Optional.empty(), Optional.empty(), TableFiles.AS_THEY_ARE),
            CLASSES,
            labels -> CLASSES,
            compute,
            Progress.SILENT);
    Path file = folder.resolve("a.bundle");
    Preparation.write(
        TableKind.train(subject, TableRecipe.named(Methods.DEFAULT), 0, compute, Progress.SILENT),
        ReferenceMode.AUTO,
        file,
        Progress.SILENT);
    return Bundle.open(file);
  }

  private Input answered(Point point) {
    double[] logits =
        centres.stream()
            .mapToDouble(centre -> -Math.pow(MathArrays.distance(centre, point.place), 2) / 2)
            .toArray();
    float[] logs = Scores.logSoftmax(logits);
    double[] probabilities =
        IntStream.range(0, logs.length).mapToDouble(c -> Math.exp(logs[c])).toArray();
    return Prediction.of(Outcome.largest(logs, 0, logs.length), probabilities, repair -> {})
        .attachTo(new Input(point.id, "{" + cells(point, "\"x%s\":%s") + "}"), CLASSES);
  }

  /** The format gets a column's number and its value. */
  private static String cells(Point point, String format) {
    return IntStream.range(0, WIDTH)
        .mapToObj(i -> format.formatted(i, point.place[i]))
        .collect(Collectors.joining(","));
  }

  private List<Point> points(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              int label = i % CLASSES.size();
              return new Point("p" + i, MathArrays.ebeAdd(centres.get(label), noise(1)), label);
            })
        .toList();
  }

  private double[] noise(double spread) {
    return IntStream.range(0, WIDTH).mapToDouble(i -> spread * random.nextGaussian()).toArray();
  }
}
