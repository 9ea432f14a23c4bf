package dev.mutarank.engine.task.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.TableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnswerFileTest {
  private static final TaskChoice NUMBERS = new TaskChoice.OfNumbers(Tolerance.parse("1"));
  private static final TaskChoice TAGS = new TaskChoice.OfTags(List.of(), 0.5);
  @TempDir Path folder;

  private List<String> read(TaskChoice choice, String lines, TableFiles files) throws IOException {
    AnswerFile file =
        choice.open(Files.writeString(folder.resolve("log.csv"), lines.replace("/", "\n")), files);
    return file.answers(choice.of(List.of("a"), List.of(file)), Progress.SILENT).values().stream()
        .map(Answer::text)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "id;predicted/1;25.000/2;9,288#25000#9.288",
        "id;predicted/1;25.125/2;9.5#25.125#9.5",
        "id,confidence,predicted/1,0.4,7/2,0.9,8#7#8",
        "id,price/1,7/2,8#7#8"
      })
  void numbersAreReadAsTheirFileMeansThem(String lines, String first, String second)
      throws IOException {
    assertThat(read(NUMBERS, lines, TableFiles.AS_THEY_ARE)).containsExactly(first, second);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,a/1,0.9/2,0.1",
        "id,p_a,p_b,remarks/1,0.9,0.2,late/2,0.1,0.3,",
        "id,a,b/1,True,False/2,False,False",
        "id,tags,a,b/1,a,0.1,0.9/2,,0.9,0.9",
        "id,predicted/1,['a']/2,[]"
      })
  void tagsAreReadFromColumnsOrLists(String lines) throws IOException {
    assertThat(read(TAGS, lines, TableFiles.AS_THEY_ARE)).containsExactly("a", TagList.NONE);
  }

  @Test
  void noColumnIsGuessedAmongSeveral() {
    TableFiles byPrice = new TableFiles(Optional.empty(), Optional.of("price"), List.of());

    assertThatThrownBy(() -> read(NUMBERS, "id,price,std/1,7,0.5", byPrice))
        .hasMessageContainingAll("log.csv", "no column named predicted");
  }
}
