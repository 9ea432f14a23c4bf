package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.streams.kafka.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A model of prices is far off in the north, and a model of tags misses "large" there. */
class TasksTest {
  private static final int LABELED = 200;
  private static final int ALL = 360;
  @TempDir static Path folder;

  @BeforeAll
  static void prepare() throws IOException {
    SampleTable.assumeXgboost();
    write("prices.csv", "id,size,region,y", 0, LABELED, i -> row(i) + "," + price(i));
    write("tagged.csv", "id,size,region,label", 0, LABELED, i -> row(i) + "," + tags(i));
    write("new.csv", "id,size,region", LABELED, ALL, TasksTest::row);
    write("prices-truth.csv", "id,label", LABELED, ALL, i -> "" + price(i));
    write("tags-truth.csv", "id,label", LABELED, ALL, TasksTest::tags);
    write(
        "prices-log.csv",
        "id,predicted,confidence",
        0,
        ALL,
        i -> (10 * size(i) + 0.25) + ",0." + i);
    write(
        "tags-log.csv",
        "id,large,west",
        0,
        ALL,
        i -> (size(i) > 2 && !isNorth(i) ? 0.9 : 0.1) + "," + (i % 4 == 1 ? 0.8 : 0.3));
    Cli.ok(
        "prepare",
        "--data",
        in("prices.csv"),
        "--predictions",
        in("prices-log.csv"),
        "--task",
        "regression",
        "--tolerance",
        20,
        "--out",
        in("prices.bundle"));
    Cli.ok(
        "prepare",
        "--data",
        in("tagged.csv"),
        "--predictions",
        in("tags-log.csv"),
        "--task",
        "multi-label",
        "--out",
        in("tags.bundle"));
  }

  private static int size(int i) {
    return i * 7 % 11;
  }

  private static boolean isNorth(int i) {
    return i % 4 == 0;
  }

  private static String row(int i) {
    return size(i) + i / 1000.0 + "," + List.of("north", "west", "south", "east").get(i % 4);
  }

  private static int price(int i) {
    return 10 * size(i) + i % 3 + (isNorth(i) ? 60 : 0);
  }

  private static String tags(int i) {
    return i % 4 == 1 ? (size(i) > 2 ? "west|large" : "west") : size(i) > 2 ? "large" : "[]";
  }

  private static Path in(String name) {
    return folder.resolve(name);
  }

  private static Path write(String name, String header, int from, int to, IntFunction<String> cells)
      throws IOException {
    return Files.write(
        in(name),
        Stream.concat(
                Stream.of(header),
                IntStream.range(from, to).mapToObj(i -> i + "," + cells.apply(i)))
            .toList());
  }

  private static Cli on(String task, String command, Object... more) {
    return Cli.run(
        Stream.concat(
                Stream.of(
                    command,
                    "--bundle",
                    in(task + ".bundle"),
                    "--inputs",
                    in("new.csv"),
                    "--predictions",
                    in(task + "-log.csv")),
                Stream.of(more))
            .toArray());
  }

  private static List<List<String>> rank(String task, Object... more) {
    Cli result =
        on(
            task,
            "rank",
            Stream.concat(Stream.of("--out", in("ranked.csv")), Stream.of(more)).toArray());
    assertThat(result.code()).as(result.err()).isZero();
    return lines(in("ranked.csv"));
  }

  private static List<List<String>> lines(Path file) {
    CsvFile csv = CsvFile.open(file, List.of("id"));
    List<List<String>> lines = new ArrayList<>();
    csv.forEach(
        row -> lines.add(IntStream.range(1, csv.header().size()).mapToObj(row::value).toList()));
    return lines;
  }

  @Test
  void numbersThatAreFarOffComeFirstWithWhatTheMutantsExpect() {
    assertThat(rank("prices", "--report", in("report")).subList(0, 30))
        .allSatisfy(
            line -> {
              int id = Integer.parseInt(line.get(0));
              assertThat(isNorth(id)).isTrue();
              assertThat(line.get(2)).isEqualTo(10 * size(id) + ".25");
              assertThat(Double.parseDouble(line.get(4))).isCloseTo(price(id), within(20.0));
            });
    assertThat(
            on(
                    "prices",
                    "evaluate",
                    "--labels",
                    in("prices-truth.csv"),
                    "--rounds",
                    2,
                    "--budget",
                    "50%")
                .out())
        .contains("wrong on 40 of 160", "just the order of the ids");
    assertThat(in("report/queue.html")).content().contains("0.25 to 10.25", "90.25 and more");
  }

  @Test
  void missingTagsComeFirstAndAreNamed() {
    assertThat(rank("tags").subList(0, 20))
        .allSatisfy(
            line -> {
              assertThat(line.get(2)).isEqualTo("(none)");
              assertThat(line.get(3)).containsPattern("^large is \\d+% likely to be missing");
              assertThat(line.get(5))
                  .isEqualTo("large")
                  .isEqualTo(tags(Integer.parseInt(line.get(0))));
            });
    assertThat(
            on("tags", "evaluate", "--labels", in("tags-truth.csv"), "--report", in("report"))
                .out())
        .contains("Wrong tags found");
    assertThat(in("report/report.html"))
        .content()
        .contains("Cost found")
        .doesNotContain("confuses");
  }

  @Test
  void textsGetTagsToo() throws IOException {
    IntFunction<String> text =
        i ->
            (i % 2 == 0 ? "my parcel is late" : "the invoice is wrong")
                + (i % 3 == 0 ? " and I want my money back " : " ")
                + i;
    IntFunction<String> topic = i -> i % 2 == 0 ? "delivery" : "billing";
    Path known =
        write(
            "texts.csv",
            "id,text,label",
            0,
            60,
            i -> text.apply(i) + "," + topic.apply(i) + (i % 3 == 0 ? "|refund" : ""));
    Cli.ok(
        "scan",
        "--task",
        "multi-label",
        "--data",
        known,
        "--inputs",
        write("new-texts.csv", "id,text", 60, 72, text),
        "--predictions",
        write("texts-log.csv", "id,predicted", 0, 72, topic),
        "--out",
        in("ranked.csv"));

    assertThat(lines(in("ranked.csv")).subList(0, 4))
        .extracting(line -> line.get(0))
        .containsExactlyInAnyOrder("60", "63", "66", "69");
  }

  @Test
  void liveLabelsTeachWhereNumbersHaveDrifted() throws IOException {
    Path drifted =
        write(
            "drifted.csv",
            "id,label",
            LABELED,
            LABELED + 120,
            i -> "" + (price(i) + (i % 4 == 2 ? 90 : 0)));
    ToDoubleFunction<List<List<String>>> south =
        lines ->
            lines.stream()
                .filter(line -> Integer.parseInt(line.get(0)) % 4 == 2)
                .mapToDouble(line -> Double.parseDouble(line.get(1)))
                .average()
                .orElseThrow();

    assertThat(south.applyAsDouble(rank("prices", "--labels", drifted)))
        .isGreaterThan(3 * south.applyAsDouble(rank("prices")));
  }

  @Test
  void qualityComparisonAndSlicesFollowTheTask() throws IOException {
    Path log =
        write(
            "only-new.csv",
            "id,predicted",
            LABELED,
            ALL,
            i -> "" + (price(i) + (isNorth(i) ? -40 : 0)));
    Path better = write("better.csv", "id,predicted", LABELED, ALL, i -> "" + (price(i) + 1));

    assertThat(
            Cli.ok(
                    "quality",
                    "--predictions",
                    log,
                    "--labels",
                    in("prices-truth.csv"),
                    "--task",
                    "regression",
                    "--tolerance",
                    20)
                .out())
        .contains("Accuracy is 75.0%", "mean absolute error 10.000", "bias -10.000")
        .doesNotContain("By class");
    assertThat(
            Cli.ok(
                    "compare",
                    "--predictions",
                    log,
                    "--challenger",
                    better,
                    "--labels",
                    in("prices-truth.csv"),
                    "--task",
                    "regression",
                    "--tolerance",
                    20,
                    "--json")
                .out()
                .replaceAll("\\s", ""))
        .contains("\"verdict\":\"better\"", "\"fixed\":40,\"broken\":0");
    assertThat(on("tags", "quality", "--labels", in("tags-truth.csv")).out())
        .containsPattern("west +1.000");
    assertThat(on("prices", "slices").out()).containsPattern("region.*north");
  }

  @Test
  void numbersAndTagsWithoutTheFlagDrawAnErrorThatNamesIt() throws IOException {
    Path fractions =
        write("fractions.csv", "id,size,region,label", 0, LABELED, i -> row(i) + "," + i / 7.0);
    for (Path data : List.of(fractions, in("prices.csv"))) {
      Cli.run("prepare", "--data", data, "--predictions", in("prices-log.csv"), "--out", in("no"))
          .assertFailed(2, "--task regression");
    }
    Cli.run(
            "prepare",
            "--data",
            in("tagged.csv"),
            "--predictions",
            in("tags-log.csv"),
            "--out",
            in("no"))
        .assertFailed(2, "--task multi-label");
    Cli.run("quality", "--predictions", in("tags-log.csv"), "--labels", in("tags-truth.csv"))
        .assertFailed(2, "--task multi-label");
  }

  @Test
  void badLabelsAndFlagsForClassesAreRefused() throws IOException {
    Path words = write("words.csv", "id,label", LABELED, ALL, i -> i == 203 ? "cheap" : "1");

    on("prices", "evaluate", "--labels", words)
        .assertFailed(2, "words.csv", "line 5", "'cheap' is no number");
    on("prices", "rank", "--out", in("no.csv"), "--threshold", 0.3)
        .assertFailed(2, "--task regression", "--threshold");
    on("tags", "select", "--goal", "retraining", "--budget", 5, "--out", in("no.csv"))
        .assertFailed(2, "--task multi-label");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {"prices#'dear'#'12,5'#12.5", "tags#'large||'#['west','large']#large|west"})
  @Tag("slow")
  void theStreamGivesTheSameQueueAndRefusesWhatIsMalformed(
      String task, String bad, String label, String stored, @TempDir Path state)
      throws IOException, InterruptedException {
    try (Server server = Server.start(in(task + ".bundle"), state.resolve("state"))) {
      Path broken =
          Files.writeString(
              state.resolve("broken.jsonl"),
              "{'id':'broken','size':1,'region':'west','prediction':%s}"
                  .formatted(bad)
                  .replace('\'', '"'));
      server.client("send", "--inputs", broken);
      server.client("send", "--inputs", in("new.csv"), "--predictions", in(task + "-log.csv"));
      server.client("queue", "--wait", "2m", "--out", state.resolve("queue.csv"));
      assertThat(lines(state.resolve("queue.csv"))).isEqualTo(rank(task));

      assertThat(server.post("/labels", "{'id':'201','label':%s}".formatted(bad)).statusCode())
          .isEqualTo(400);
      assertThat(
              server
                  .post("/labels", "{'id':'201','revision':0,'label':%s}".formatted(label))
                  .body())
          .contains("\"label\":\"" + stored + "\"");
      server.client("send", "--labels", in(task + "-truth.csv"));
      assertThat(server.client("quality", "--wait", "2m").out())
          .contains(
              on(task, "quality", "--labels", in(task + "-truth.csv"))
                  .out()
                  .lines()
                  .limit(2)
                  .toList());
      assertThat(server.keys(Topic.DEAD_LETTERS)).containsExactly("broken");
    }
  }
}
