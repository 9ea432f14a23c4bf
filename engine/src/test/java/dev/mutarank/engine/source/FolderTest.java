package dev.mutarank.engine.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderTest {
  @ParameterizedTest
  @ValueSource(strings = {"nodes.csv", "nodes.tsv.gz", "edges.tsv"})
  void aGraphWithNotesBesideItIsNoFolderOfTexts(String graphFile, @TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("README.md"), "notes");
    assertThat(Source.findAny(folder)).isPresent();
    Files.writeString(folder.resolve(graphFile), "");
    assertThat(Source.findAny(folder)).isEmpty();
  }
}
