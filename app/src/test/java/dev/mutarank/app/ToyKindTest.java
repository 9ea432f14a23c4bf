package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.streams.kafka.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The package {@code toy} adds a kind, and nothing else knows of it but its service file. */
class ToyKindTest {
  private static final List<String> ENDINGS = List.of("ts", "ss", "er", "on");

  @TempDir static Path folder;
  private static Path known;
  private static Path fresh;
  private static Path predictions;
  private static Path bundle;

  /** The model is wrong on just the words that end in ss. */
  @BeforeAll
  static void prepare() {
    known = words("known.words.csv", 0, 120);
    fresh = words("fresh.csv", 200, 240);
    predictions = folder.resolve("predictions.csv");
    CsvOutput.write(predictions, List.of("id", "predicted"), Stream.of(List.of("other", "plural")));
    bundle = folder.resolve("words.bundle");
    Cli.ok("prepare", "--data", known, "--predictions", predictions, "--out", bundle);
  }

  private static Path words(String name, int from, int to) {
    Path file = folder.resolve(name);
    CsvOutput.write(
        file,
        List.of("id", "word", "label"),
        IntStream.range(from, to)
            .mapToObj(
                i ->
                    List.of(
                        ENDINGS.get(i % 4) + i,
                        "w" + i + ENDINGS.get(i % 4),
                        i % 4 == 0 ? "plural" : "singular")));
    return file;
  }

  private static List<Ranked> rank() {
    Path out = folder.resolve("ranked.csv");
    Cli.ok("rank", "--bundle", bundle, "--inputs", fresh, "--out", out);
    return Cli.ranked(out);
  }

  @Test
  void itIsDetectedAndItsMistakesRankFirst() {
    assertThat(rank())
        .hasSize(40)
        .satisfies(
            queue ->
                assertThat(queue.subList(0, 10))
                    .allSatisfy(
                        line -> {
                          assertThat(line.id()).startsWith("ss");
                          assertThat(line.reason()).contains("3 of 3 model mutants say singular");
                        }));
  }

  @Test
  void itIsEvaluatedWithoutAnEmbedding() {
    assertThat(Cli.ok("evaluate", "--bundle", bundle, "--inputs", fresh, "--labels", fresh).out())
        .contains("wrong on 10 of 40", "Labeling to retrain");
  }

  @Test
  void itCanBeAskedForAndTriedOut() throws IOException {
    Path unmarked = Files.copy(known, folder.resolve("unmarked.csv"));
    Path again = folder.resolve("again.bundle");

    Cli.ok(
        "prepare",
        "--kind",
        "word",
        "--data",
        unmarked,
        "--predictions",
        predictions,
        "--out",
        again);

    assertThat(again).hasSameBinaryContentAs(bundle);
    assertThat(
            Cli.ok(
                    "prepare",
                    "--dry-run",
                    "--data",
                    known,
                    "--predictions",
                    predictions,
                    "--out",
                    again)
                .out())
        .contains("should take");
    Cli.run("prepare", "--kind", "verb", "--data", known, "--out", again)
        .assertFailed(2, "word", "table, graph, image, text, sequence");
  }

  @Test
  void filesThatTwoKindsClaimNeedAChoice() throws IOException {
    Path both =
        Files.writeString(folder.resolve("both.words.csv"), "id,text,label\n1,cats,plural\n");

    Cli.run("prepare", "--data", both, "--predictions", predictions, "--out", folder.resolve("no"))
        .assertFailed(2, "both.words.csv", "word or text", "--kind");
  }

  @Test
  void theStreamGivesTheSameQueue(@TempDir Path state) throws IOException {
    Path bad = Files.writeString(state.resolve("bad.csv"), "id,word\nshort,a\n");
    try (Server server = Server.start(bundle, state.resolve("state"))) {
      server.client("send", "--inputs", bad);
      server.client("send", "--inputs", fresh);

      assertThat(server.queue(state.resolve("queue.csv"))).isEqualTo(rank());
      assertThat(server.keys(Topic.DEAD_LETTERS)).containsExactly("short");
    }
  }
}
