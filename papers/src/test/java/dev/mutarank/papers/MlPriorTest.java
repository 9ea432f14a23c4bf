package dev.mutarank.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.onnx.proto.OnnxMl.AttributeProto;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableSubject;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MlPriorTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "logistic.onnx,label,20,20",
    "tree.onnx,label,100,20",
    "bayes.onnx,grade,100,20",
    "binary.json,label,100,20",
    "multi.ubj,grade,100,20"
  })
  void eachKindOfMutantChangesSomePredictionsAndNotAll(
      String model, String target, int modelMutants, int inputMutants) {
    try (Bundle bundle =
        SampleTable.prepare(model, target, "paper", folder.resolve("paper.bundle"))) {
      assertAlive(
          bundle.reference().stream().map(Labeled::features).toList(),
          bundle.featurizer().layout(),
          modelMutants,
          inputMutants);
      assertThat(bundle.ranker().method()).isEqualTo(MlPrior.NAME);
      assertThat(
              SampleTable.features(bundle, SampleTable.ROWS).stream()
                  .collect(Collectors.toMap(Features::id, Features::kills)))
          .isEqualTo(
              bundle.reference().stream()
                  .map(Labeled::features)
                  .collect(Collectors.toMap(Features::id, Features::kills)));
    }
  }

  @Test
  void eachOtherRankerLearnsWhereTheModelIsWrong() {
    try (Bundle bundle =
        SampleTable.prepare("logistic.onnx", "label", "paper", folder.resolve("paper.bundle"))) {
      for (String ranker : List.of("tree", "knn", "logistic", "bayes")) {
        Scorer scorer =
            bundle.ranker("mlprior-" + ranker, Progress.SILENT).load(bundle.featurizer());
        assertThat(Ordering.of(bundle.reference(), scorer).auroc()).as(ranker).isGreaterThan(0.65);
      }
    }
  }

  @Test
  void otherCountsOfNeighboursChangeSomePredictions() throws IOException {
    try (Compute compute = new Compute("cpu")) {
      SampleTable.assumeXgboost();
      TableSubject subject =
          SampleTable.subject("knn.onnx", SampleTable.numbersOnly(folder), "label", compute);
      Preparation.write(
          TableKind.train(subject, new MlPriorRecipe(), 0, compute, Progress.SILENT),
          ReferenceMode.AUTO,
          folder.resolve("knn"),
          Progress.SILENT);
    }
    try (Bundle bundle = Bundle.open(folder.resolve("knn"))) {
      assertAlive(
          bundle.reference().stream().map(Labeled::features).toList(),
          bundle.featurizer().layout(),
          5,
          5);
    }
  }

  /** With w = (2, -1) and b = -0.2, the row (0.5, 0.7) has the logit 0.1. */
  @ParameterizedTest
  @CsvSource({"2,3,-0.3", "3,2,1.4"})
  void scaledWeightsGiveTheWorkedLogits(int first, int second, double logit) {
    AttributeProto.Builder weights =
        AttributeProto.newBuilder().addAllFloats(List.of(-2f, 1f, 2f, -1f));

    OnnxEdit.scaleWeights(weights, 2, IntStream.of(first, second).iterator()::nextInt);

    assertThat(0.5 * weights.getFloats(2) + 0.7 * weights.getFloats(3) - 0.2)
        .isCloseTo(logit, within(1e-6));
    assertThat(weights.getFloats(0)).isEqualTo(-weights.getFloats(2));
  }

  @Test
  void alteredTablesChangeAsThePaperSays() {
    List<List<String>> rows =
        IntStream.range(0, 1000)
            .<List<String>>mapToObj(i -> Arrays.asList(i < 400 ? "f" : "m", "25", "100"))
            .toList();
    SplittableRandom random = new SplittableRandom(0);

    TableChange.swapHalf(rows, 0, random);
    TableChange.swapAges(rows, 1, random);
    TableChange.addNoise(rows, List.of(0, 2), random);

    assertThat(rows.subList(0, 400)).filteredOn(row -> row.get(0).equals("m")).hasSize(200);
    assertThat(rows).allMatch(row -> row.get(1).matches("[345]\\d"));
    assertThat(rows)
        .map(row -> Integer.valueOf(row.get(2)))
        .filteredOn(value -> value != 100)
        .hasSizeBetween(240, 280)
        .allMatch(value -> value >= 150);
  }

  private static void assertAlive(
      List<Features> rows, Layout layout, int modelMutants, int inputMutants) {
    assertThat(layout.families())
        .map(family -> layout.bitsOf(family).cardinality())
        .containsExactly(modelMutants, inputMutants);
    for (String family : layout.families()) {
      assertThat(rows)
          .anyMatch(row -> row.killsAmong(layout.bitsOf(family)) > 0)
          .anyMatch(row -> row.killsAmong(layout.bitsOf(family)) == 0);
    }
  }
}
