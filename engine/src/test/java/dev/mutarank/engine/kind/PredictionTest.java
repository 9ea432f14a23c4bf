package dev.mutarank.engine.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.fixtures.Notes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleToIntFunction;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PredictionTest {
  private static final List<String> CLASSES = List.of("no", "yes");

  @TempDir Path folder;

  /** Each file is read directly, and as a sender passes it on. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id,no,yes|a,0.8,0.2|-1|0.2|",
        "id,yes,no|a,0.2,0.8|-1|0.2|",
        "id,P_Yes,P_No|a,0.2,0.8|-1|0.2|",
        "id,0,1|a,0.8,0.2|-1|0.2|",
        "id,yes_prob,no_prob|a,0.2,0.8|-1|0.2|",
        "id,P(yes),P(no)|a,0.2,0.8|-1|0.2|",
        "id,no_score|a,0.8|-1|0.2|",
        "id,no,yes,model_version,customer|a,0.8,0.2,1,77|-1|0.2|",
        "id;no;yes|a;0,8;0,2|-1|0.2|",
        "id,no,yes,predicted|a,0.8,0.2,yes|1|0.2|",
        "id,probability|a,0.2|-1|0.2|",
        "id,prediction|a,0.2|-1|0.2|",
        "id,no|a,0.8|-1|0.2|",
        "id,predicted,confidence|a,no,0.8|0|0.2|",
        "id,predicted,score|a,no,0.2|0|0.2|",
        "id,predicted|a,yes|1|0.5|",
        "id,no,yes|a,80,20|-1|0.2|do not sum to 1",
        "id,no,yes|a,-0.2,0.2|-1|0.2|(-p, p)"
      })
  void readsPredictionsAsTheyAreLogged(
      String header, String row, int answer, float yes, String warning) throws IOException {
    PredictionFile file = open(header, row);
    Notes notes = new Notes();

    for (Prediction read :
        List.of(
            file.read(CLASSES, fault -> Assertions.fail(fault), notes).get("a"),
            Prediction.parse(Json.object(file.fields().get("a"), ""), CLASSES, repair -> {}))) {
      assertThat(read.answer()).isEqualTo(answer);
      assertThat(read.probabilities()).containsExactly(new float[] {1 - yes, yes}, within(1e-6f));
    }
    assertThat(notes.warnings)
        .hasSize(warning == null ? 0 : 1)
        .allMatch(text -> text.contains(warning) && text.contains("line 2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a,NaN,1|NaN",
        "a,,1|NaN",
        "a,-1,3|negative",
        "a,0,0|all zero",
        "a,1e999,1|infinite"
      })
  void namesARowThatCannotBeUsedAndReadsTheRest(String row, String cause) throws IOException {
    List<BadInputException> faults = new ArrayList<>();

    assertThat(open("id,no,yes", row, "b,0.5,0.5").read(CLASSES, faults::add, Progress.SILENT))
        .containsOnlyKeys("b");
    assertThat(faults).singleElement().asString().contains("line 2", "'a'", cause);
  }

  @Test
  void theHeaderThatPandasGivesTwoUnnamedColumnsIsNoRow() throws IOException {
    assertThat(
            open("0,1", "0.8,0.2")
                .read(CLASSES, fault -> Assertions.fail(fault), Progress.SILENT)
                .get("0")
                .probabilities())
        .containsExactly(0.8f, 0.2f);
  }

  @Test
  void aProbabilityOfJustTheThresholdReachesIt() {
    for (int percent = 1; percent < 100; percent++) {
      Decision decision = Decision.parse("0.%02d".formatted(percent), CLASSES);
      DoubleToIntFunction answer =
          p -> decision.of(Prediction.ofScore(1, p, 2).logProbabilities(), 0, 2);

      assertThat(answer.applyAsInt(percent / 100.0)).isEqualTo(1);
      assertThat(answer.applyAsInt(percent / 100.0 - 1e-5)).isZero();
    }
  }

  private PredictionFile open(String... lines) throws IOException {
    return PredictionFile.open(
        Files.write(folder.resolve("logged.csv"), List.of(lines)), TableFiles.AS_THEY_ARE);
  }
}
