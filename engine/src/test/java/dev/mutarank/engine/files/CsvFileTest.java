package dev.mutarank.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.mutarank.engine.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,label\n007,3\nb,café\n",
        "\uFEFFID , Label\r\n 007 , 3.0 \r\n\r\n,\r\n\"b\",\"café\"",
        "sep=;\nid;label\n007;3\nb;café\n",
        "id\tlabel\n007\t3\nb\tcafé\n",
        "Labels of May,,\n,,\nlabel,note,id\n3,\"x,y\",007\ncafé,,b\n",
        ",id,label\n0,007,3\n1,b,café\n2,c,\n",
        "# exported\nid,label,\n007,3,\nid,label,\nb,café,\n007,3,\n"
      })
  void readsLabelsAsPeopleSaveThem(String text) throws IOException {
    assertThat(LabelFile.read(write(text.getBytes(UTF_8))).byId())
        .containsExactly(entry("007", "3"), entry("b", "café"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16LE", "x-UTF-16LE-BOM", "windows-1252"})
  void readsAnyCommonEncodingGzippedOrNot(String charset) throws IOException {
    byte[] plain = "id,label\nb,café\n".getBytes(charset);
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(plain);
    }
    assertThat(LabelFile.read(write(plain)).byId()).containsExactly(entry("b", "café"));
    assertThat(LabelFile.read(write(zipped.toByteArray())).byId())
        .containsExactly(entry("b", "café"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id,label\\na,1\\na,2|line 3: id 'a' is labeled both",
        "id,label\\na,1,2\\nb,1\\nc,1|line 2: has 3 cells",
        "id,label\\n,1|line 2: column 'id' is empty",
        "id,answer\\na,1|has no 'label' column",
        "id,label\\na,\"1\\nb,2\\nc,3|unclosed quote",
        "\\n|is empty"
      })
  void namesTheFileAndTheFault(String text, String message) throws IOException {
    Path file = write(text.replace("\\n", "\n").getBytes(UTF_8));
    assertThatThrownBy(() -> LabelFile.read(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(file.toString(), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0,5|0.5",
        "1.234,5|1234.5",
        "1,234.5|1234.5",
        "−2e-1|-0.2",
        "TRUE|1",
        "1 000|1000",
        "1f|NaN",
        "0x1p3|NaN",
        "inf|NaN"
      })
  void readsNumbers(String cell, double value) {
    assertThat((Double) Numbers.parse(cell)).isEqualTo((Double) value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id\n5\n7\n", "5\n7\n5\n", "rank,id\n1,5\n2,7\n", "5.0\n7.0"})
  void readsIdLists(String text) throws IOException {
    assertThat(IdFile.read(write(text.getBytes(UTF_8)))).containsExactly("5", "7");
  }

  @Test
  void aTotalUnderNumbersIsNoRecord() throws IOException {
    assertThat(LabelFile.read(write("id,label\n1,3\nTotal,3\n".getBytes(UTF_8))).byId())
        .containsOnlyKeys("1");
    assertThat(LabelFile.read(write("id,label\nMean,3\nTotal,3\n".getBytes(UTF_8))).byId())
        .containsOnlyKeys("Mean", "Total");
  }

  @Test
  void aBareListKeepsEveryId() throws IOException {
    assertThat(IdFile.read(write("New York\nSan Jose\nnode\n".getBytes(UTF_8))))
        .containsExactly("New York", "San Jose", "node");
    assertThatThrownBy(() -> IdFile.read(write("4,5,6,7\n".getBytes(UTF_8))))
        .hasMessageContaining("one record on each row");
  }

  @Test
  void writesNoFormulaAndReadsItsOwnIdsBack() throws IOException {
    List<String> ids = List.of("=1+1", "@cmd", "-5", "a,\"b\"");
    Path file = folder.resolve("out.csv");
    CsvOutput.write(file, List.of("id"), ids.stream().map(List::of));
    assertThat(Files.readAllLines(file)).contains("'=1+1", "'@cmd", "-5");
    assertThat(IdFile.read(file)).isEqualTo(ids);
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = write("old".getBytes(UTF_8));
    assertThatThrownBy(
            () ->
                AtomicFile.write(
                    file,
                    out -> {
                      out.write(new byte[1 << 20]);
                      throw new IOException("No space left on device");
                    }))
        .hasMessageContainingAll(file.toString(), "the disk is full");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void ordersClassesAsScikitLearnDoes() {
    assertThat(ClassNames.resolve(List.of(), List.of("10", "9", "-1"), 3, folder))
        .containsExactly("-1", "9", "10");
    assertThat(ClassNames.resolve(List.of(), List.of("b", "a", "B"), 3, folder))
        .containsExactly("B", "a", "b");
    assertThat(ClassNames.resolve(List.of(), List.of("2"), 3, folder))
        .containsExactly("0", "1", "2");
    assertThatThrownBy(() -> ClassNames.resolve(List.of(), List.of("a"), 3, folder))
        .hasMessageContaining("--classes");
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("table.csv"), bytes);
  }
}
