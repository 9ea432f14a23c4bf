package dev.mutarank.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelationTest {
  private static final Columns COLUMNS =
      new Columns(
          List.of(
              number("a"),
              number("b"),
              number("net income"),
              Column.ofCategories("sex", Map.of("f", 5, "m", 5))),
          4);

  @TempDir Path folder;

  private static Column number(String name) {
    return new Column(name, Column.Type.NUMBER, List.of(), 3, 10, 0, 100, true, false);
  }

  private Relation read(String line) throws IOException {
    return RelationFile.read(
            Files.writeString(
                folder.resolve("relations.txt"), "\uFEFF# ours\r\n\r\n" + line + "\r\n"),
            COLUMNS,
            List.of("deny", "approve"))
        .get(0);
  }

  /** The row is 2, 4, 0, f. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Raising *Net Income* never lowers the score of *approve*.|2 4 1 0|1",
        "lowering b never raises approve|2 3 0 0|-1",
        "swapping sex changes nothing|2 4 0 1|0",
        "permutative over a and b # a comment|4 2 0 0|0",
        "permutative over a, b, net income|4 0 2 0|0",
        "additive over a, b for approve|3 5 0 0|1",
        "multiplicative over a,b for approve|2.2 4.4 0 0|1",
        "invertive over a, b, net income for approve|0.5 0.25 0 0|-1",
        "inclusive over a, b, net income for approve|2 4 3 0|1",
        "exclusive over a, b, net income for approve|2 0 0 0|-1"
      })
  void eachSentenceMakesItsFollowUp(String line, String first, int direction) throws IOException {
    Relation relation = read(line);
    assertThat(
            relation
                .followUps(new TableRow(new double[] {2, 4, 0, 0}, List.of()), COLUMNS)
                .get(0)
                .values())
        .containsExactly(
            Stream.of(first.split(" ")).mapToDouble(Double::parseDouble).toArray(), within(1e-9));
    float[] even = {(float) Math.log(0.5), (float) Math.log(0.5)};
    assertThat(relation.violation(even, new float[] {(float) Math.log(0.3), (float) Math.log(0.7)}))
        .isCloseTo(direction > 0 ? 0 : 0.2f, within(1e-6f));
    assertThat(relation.violation(even, new float[] {(float) Math.log(0.7), (float) Math.log(0.3)}))
        .isCloseTo(direction < 0 ? 0 : 0.2f, within(1e-6f));
  }

  @Test
  void aToleranceForgivesSmallMoves() throws IOException {
    assertThat(
            read("swapping sex changes nothing by more than 0.25")
                .violation(new float[] {-0.7f, -0.7f}, new float[] {-1.2f, -0.36f}))
        .isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "be fair|is no relation",
        "swapping a and b changes nothing|one column a line",
        "raising age never lowers approve|no column 'age'",
        "raising a never lowers yes|no class 'yes'",
        "raising sex never lowers approve|holds no numbers"
      })
  void aBadLineIsNamed(String line, String cause) {
    assertThatThrownBy(() -> read(line))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("relations.txt line 3", cause);
  }
}
