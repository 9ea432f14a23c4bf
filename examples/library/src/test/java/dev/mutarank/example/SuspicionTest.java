package dev.mutarank.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.rank.Ranked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SuspicionTest {
  private static final Path ROOT = Path.of(System.getProperty("mutarank.root"));
  private static final Path STORED = ROOT.resolve("engine/src/test/resources/stored");

  @Test
  void itRanksAsTheCommandDid() throws IOException {
    List<String[]> expected =
        Files.readAllLines(STORED.resolve("format-1.csv")).stream()
            .skip(1)
            .map(line -> line.split(",", -1))
            .toList();
    try (Suspicion suspicion = new Suspicion(STORED.resolve("format-1.bundle"))) {
      List<Ranked> queue =
          suspicion.rank(expected.stream().map(cells -> cells[1]).sorted().map(Input::of).toList());
      assertThat(queue).hasSameSizeAs(expected);
      assertThat(queue.get(0).id()).isEqualTo(expected.get(0)[1]);
      assertThat(queue.get(0).score())
          .isCloseTo(Float.parseFloat(expected.get(0)[2]), within(1e-3f));
    }
  }

  @Test
  void theEngineBringsNoKafkaServerOrCommandLine() {
    assertThat(System.getProperty("java.class.path"))
        .contains("djl")
        .doesNotContain("kafka", "avro", "jetty", "picocli", "rocksdb", "scala-library");
  }

  @Test
  void theManualShowsThisCode() throws IOException {
    String source = Files.readString(Path.of("src/main/java/dev/mutarank/example/Suspicion.java"));
    assertThat(Files.readString(ROOT.resolve("docs/library.md")))
        .contains(source.substring(source.indexOf("/**")));
  }
}
