package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.rank.Ranked;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What a command line did. */
public record Cli(int code, String out, String err) {

  /** Runs it in this JVM. */
  public static Cli run(Object... arguments) {
    return runWith(System.getenv(), arguments);
  }

  /** Runs it in this JVM, with these variables for its settings. */
  public static Cli runWith(Map<String, String> environment, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        Mutarank.execute(
            new PrintWriter(out, true),
            new PrintWriter(err, true),
            environment,
            words(arguments).toArray(String[]::new));
    return new Cli(code, out.toString(), err.toString());
  }

  /** Runs it and requires success. */
  public static Cli ok(Object... arguments) {
    Cli result = run(arguments);
    assertThat(result.code()).as(result.err()).isZero();
    return result;
  }

  /** Starts it in a JVM of its own, with all output going to {@code log}. */
  static Process spawn(Path log, List<String> jvmOptions, Object... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1"));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(words(arguments));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  /** Reads a ranked.csv. */
  static List<Ranked> ranked(Path file) {
    CsvFile csv = CsvFile.open(file, List.of("id"));
    assertThat(csv.header())
        .containsExactly("rank", "id", "score", "predicted", "reason", "suggested");
    List<Ranked> lines = new ArrayList<>();
    csv.forEach(row -> lines.add(new Ranked(row.text(1), row.number(2), row.text(3), row.text(4))));
    assertThat(lines).isSortedAccordingTo(Ranked.ORDER);
    return lines;
  }

  /** Requires the exit code, and one error line that holds all of {@code parts}. */
  public void assertFailed(int expectedCode, String... parts) {
    assertThat(code).as(err).isEqualTo(expectedCode);
    assertThat(err).doesNotContain("Exception", "\tat ");
    assertThat(err.lines().dropWhile(line -> !line.startsWith("error: ")))
        .singleElement()
        .asString()
        .contains(parts);
  }

  private static List<String> words(Object... arguments) {
    return Arrays.stream(arguments).map(String::valueOf).toList();
  }
}
