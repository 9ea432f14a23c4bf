package dev.mutarank.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TableKindTest {
  @TempDir static Path folder;
  private static Bundle bundle;
  private static List<Ranked> clean;
  private static List<String> lines;

  @BeforeAll
  static void prepare() throws IOException {
    bundle =
        SampleTable.prepare("logistic.onnx", "label", Methods.DEFAULT, folder.resolve("a.bundle"));
    clean = rank(SampleTable.ROWS);
    lines = Files.readAllLines(SampleTable.ROWS);
  }

  @AfterAll
  static void close() {
    Optional.ofNullable(bundle).ifPresent(Bundle::close);
  }

  static Stream<Arguments> savedForms() {
    return Stream.of(
        form("semicolons and decimal commas", line -> line.replace(',', ';').replace('.', ',')),
        form("tabs", line -> line.replace(',', '\t')),
        form(
            "a title, a byte-order mark and blank rows",
            line -> (line.startsWith("id") ? "\uFEFFLoans, May\n\n" : ",,\n") + line),
        form("other letter case", line -> line.toUpperCase(Locale.ROOT)),
        form(
            "wide letters and digits",
            line ->
                line.startsWith("id") ? line : line.replace("cook", "ｃｏｏｋ").replace(".5", ".５")),
        form("debts in brackets", line -> line.replaceAll(",-([\\d.]+)", ",($1)")),
        form("NA for ?", line -> line.replace("?", "NA")),
        form("no ids", line -> line.substring(line.indexOf(',') + 1)),
        form(
            "reordered and extra columns",
            line -> {
              List<String> cells = new ArrayList<>(List.of((line + ",note").split(",", -1)));
              Collections.reverse(cells);
              return String.join(",", cells);
            }),
        form(
            "JSON Lines",
            line ->
                line.startsWith("id")
                    ? ""
                    : "{\"id\":%s,\"age\":%s,\"job\":\"%s\",\"balance\":%s,\"loan_rate\":%s,\"town\":\"%s\"}"
                        .formatted((Object[]) line.split(",", -1))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("savedForms")
  void aTableAsPeopleSaveItRanksLikeACleanOne(String name, UnaryOperator<String> change)
      throws IOException {
    assertThat(rank(Files.write(folder.resolve("saved.txt"), lines.stream().map(change).toList())))
        .isEqualTo(clean);
  }

  @Test
  void unseenCategoriesAndGapsAreScoredAndFlagged() throws IOException {
    List<Ranked> queue =
        rank(
            Files.write(
                folder.resolve("odd.csv"),
                List.of(
                    "id,age,job,balance,loan rate,town",
                    "a,40,juggler,500,0.5,Ayr",
                    "b,40,cook,,0.5,Ayr")));

    assertThat(queue)
        .map(line -> line.id() + ": " + line.reason())
        .anyMatch(text -> text.matches("a: .*job has an unseen category.*"))
        .anyMatch(text -> text.matches("b: .*balance is missing.*"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id,age,job,loan rate,town|1,40,cook,0.5,Ayr|lacks the column 'balance'",
        "id,age,job,balance,loan rate,town|1,forty,cook,1,0.5,Ayr|line 2: column 'age' is 'forty'",
        "id,age,job,balance,loan rate,town|1,40,cook,\"1,234\",0.5,Ayr|decimals or thousands"
      })
  void aBadTableIsNamed(String header, String row, String cause) throws IOException {
    Path file = Files.write(folder.resolve("bad.csv"), List.of(header, row));

    assertThatThrownBy(() -> rank(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("bad.csv", cause);
  }

  @Test
  void reasonsNameTheMutantsVotesAndTheColumnThatFlipsTheAnswer() {
    assertThat(clean)
        .anyMatch(
            line ->
                line.reason()
                    .matches(
                        "\\d+ of 20 model mutants say (yes|no); a small change in balance flips it; the model is 5\\d% sure"));
  }

  @Test
  void onRowsThatEachMutantNeverSawTheDefaultBeatsConfidence() {
    ToDoubleFunction<String> apfd =
        method ->
            Ordering.of(
                    bundle.reference(),
                    bundle.ranker(method, Progress.SILENT).load(bundle.featurizer()))
                .apfd();

    assertThat(apfd.applyAsDouble(Methods.POOLED))
        .isGreaterThan(0.05 + apfd.applyAsDouble(Methods.CONFIDENCE));
  }

  @Test
  void mutantsLearnThreeClasses() {
    try (Bundle grades =
        SampleTable.prepare(
            "bayes.onnx", "grade", Methods.DEFAULT, folder.resolve("grades.bundle"))) {
      Ordering order = Ordering.of(grades.reference(), grades.ranker().load(grades.featurizer()));

      assertThat(order.auroc()).isGreaterThan(0.8);
      assertThat(order.calibrationError()).isLessThan(0.06);
    }
  }

  @Test
  void theSeedDecidesEveryByte() {
    SampleTable.prepare("logistic.onnx", "label", Methods.DEFAULT, folder.resolve("b.bundle"))
        .close();

    assertThat(folder.resolve("b.bundle")).hasSameBinaryContentAs(folder.resolve("a.bundle"));
  }

  @Test
  void aStoredBundleOfFormatTwoGivesItsStoredScores() {
    Path stored = Path.of("src/test/resources/stored");
    try (Bundle old = Bundle.open(stored.resolve("format-2.bundle"))) {
      Map<String, Float> scores =
          old.ranker().rank(SampleTable.features(old, SampleTable.ROWS), old.featurizer()).stream()
              .collect(Collectors.toMap(Ranked::id, Ranked::score));
      CsvFile.open(stored.resolve("format-2.csv"), List.of("id"))
          .forEach(
              row -> assertThat(scores.get(row.text(1))).isCloseTo(row.number(2), within(1e-3f)));
      assertThat(old.costs().isSet()).isTrue();
    }
  }

  private static Arguments form(String name, UnaryOperator<String> change) {
    return Arguments.of(name, change);
  }

  private static List<Ranked> rank(Path rows) {
    return bundle.ranker().rank(SampleTable.features(bundle, rows), bundle.featurizer());
  }
}
