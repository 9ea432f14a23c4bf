package dev.mutarank.app.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "state-dir = C:\\a b#1",
        "--state-dir=C:\\a b#1",
        "\tState_Dir: C:\\a b#1  # where",
        "state.dir\u00A0=\u00A0'C:\\a b#1'",
        "export MUTARANK_STATE_DIR=\"C:\\a b#1\" # where"
      })
  void readsALineHoweverItIsSpelled(String line) {
    assertThat(SettingsFile.parse("# ours\r\n\r\n" + line + "\r\n", "f"))
        .containsExactly(new Setting("--state-dir", "C:\\a b#1", "f line 3"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hunter2                | f line 2 is no setting
          prefix =               | f line 2 has no value
          prefix = # hunter2     | f line 2 has no value
          prefix = "hunter2      | f line 2 has a quote
          prefix = \u201Chunter2\u201D | f line 2 has a quote
          """)
  void namesABadLineWithoutRepeatingIt(String line, String message) {
    assertThatThrownBy(() -> SettingsFile.parse("port = 1\n" + line, "f"))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void readsWhatNotepadSaves(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a.conf"), "state-dir = Größe\r\n", UTF_16);
    assertThat(SettingsFile.read(file)).extracting(Setting::value).containsExactly("Größe");
  }

  @Property(tries = 300, seed = "1")
  void quotedValuesComeBackWholeAndInOrder(@ForAll("values") List<String> values) {
    String text =
        values.stream().map(one -> "for = \"" + one + "\" # why").collect(Collectors.joining("\n"));
    assertThat(SettingsFile.parse(text, "f").stream().map(Setting::value).toList())
        .isEqualTo(values);
  }

  @Provide
  Arbitrary<List<String>> values() {
    return Arbitraries.strings()
        .withChars("aZ9 \t#=:,;'\\${}é")
        .ofMaxLength(12)
        .list()
        .ofMaxSize(5);
  }
}
