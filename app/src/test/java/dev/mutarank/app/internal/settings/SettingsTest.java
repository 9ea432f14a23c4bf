package dev.mutarank.app.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.app.Cli;
import dev.mutarank.app.internal.client.StatusCommand;
import dev.mutarank.app.internal.serve.RunCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class SettingsTest {
  @TempDir Path folder;

  @Test
  void aFlagBeatsAVariableAndThatBeatsTheFile() throws IOException {
    String file = file("bundle = x", "port = 1", "broker-port = 1", "shards = 1", "host = file");
    Map<String, String> variables =
        Map.of(
            "MUTARANK_CONFIG", file,
            "MUTARANK_PORT", "2",
            "MUTARANK_BROKER_PORT", "2",
            "MUTARANK_HOST", " ");
    assertThat(
            values(
                parse(variables, "run", "--port", "3"),
                "--port",
                "--broker-port",
                "--shards",
                "--host"))
        .containsExactly(3, 2, 1, "file");
  }

  @Test
  void repeatedKeysAddUpButSourcesDoNot() throws IOException {
    String file =
        file(
            "bundle = a=x",
            "bundle = b=y",
            "for = a:display-columns=age,job",
            "no-collapse = true");
    assertThat(
            values(parse(Map.of(), "run", "--config", file), "--bundle", "--for", "--no-collapse"))
        .containsExactly(List.of("a=x", "b=y"), List.of("a:display-columns=age,job"), true);
    assertThat(values(parse(Map.of(), "run", "--config=" + file, "--bundle=c=z"), "--bundle"))
        .containsExactly(List.of("c=z"));
  }

  @Test
  void aVariablesCommasEndAValueOnlyBeforeTheNextModel() {
    Map<String, String> variables =
        Map.of(
            "MUTARANK_BUNDLE", "a=x,1.bundle, b=y",
            "MUTARANK_FOR",
                "a:display-columns=age,job,a:costs=no:yes=1,yes:no=5,b:no-collapse\nb:shards=2",
            "MUTARANK_KSERVE_COLUMNS", "age,job");
    assertThat(values(parse(variables, "run"), "--bundle", "--for", "--kserve-columns"))
        .containsExactly(
            List.of("a=x,1.bundle", "b=y"),
            List.of(
                "a:display-columns=age,job",
                "a:costs=no:yes=1,yes:no=5",
                "b:no-collapse",
                "b:shards=2"),
            List.of("age", "job"));
  }

  @Test
  void aClientTakesOnlyWhereTheDeploymentIs() throws IOException {
    String file = file("bundle = x", "port = none", "prefix = fraud", "kafka-config = ${a}$$b");
    CommandSpec status = parse(Map.of("MUTARANK_JSON", "true"), "status", "--config", file);
    assertThat(values(status, "--prefix", "--kafka-config", "--json"))
        .containsExactly("fraud", Path.of("${a}$$b"), false);
    assertThat(status.commandLine().getParseResult().hasMatchedOption("--prefix")).isFalse();
  }

  @Test
  void variablesOfOthersStopNothing() {
    Map<String, String> variables =
        Map.of(
            "MUTARANK_HOME", "/opt",
            "MUTARANK_TOKEN", "hunter2",
            "MUTARANK_prefix", "not ours",
            "MUTARANK_PORT", "tcp://mutarank:8080",
            "MUTARANK_SERVICE_HOST", "mutarank");
    assertThat(Cli.runWith(variables, "topics", "--print").code()).isZero();
    Cli run = Cli.runWith(variables, "run", "--bundle", folder.resolve("absent.bundle"));
    run.assertFailed(2, "absent.bundle");
    assertThat(run.err())
        .contains("MUTARANK_HOME is no setting", "MUTARANK_TOKEN is no setting")
        .doesNotContain("hunter2", "MUTARANK_PORT", "MUTARANK_SERVICE_HOST");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          prot = 1            | FILE line 4 has the key
          port = high         | (--port is set by FILE line 4)
          shards = 2          | FILE line 4 sets --shards again, after FILE line 3
          prefix = mutarank   | (--prefix is set by FILE line 4)
          threshold = 0.3     | --threshold is set by FILE line 4
          for = a:port=1      | --for is set by FILE line 4
          """)
  void anErrorNamesTheFileAndLine(String line, String message) throws IOException {
    String file = file("bundle = a=x", "bundle = b=y", "shards = 1", line);
    Cli.run("run", "--config", file).assertFailed(2, message.replace("FILE", file));
  }

  @Test
  void anErrorNamesTheVariable() {
    Cli.runWith(Map.of("MUTARANK_PORT", "high"), "run", "--bundle", "x")
        .assertFailed(2, "(--port is set by MUTARANK_PORT)");
    Map<String, String> absent = Map.of("MUTARANK_CONFIG", folder.resolve("no.conf").toString());
    Cli.runWith(absent, "status").assertFailed(2, "no.conf", "set by MUTARANK_CONFIG");
    assertThat(Cli.runWith(absent, "status", "--help").code()).isZero();
  }

  @Test
  void aBadSettingIsReportedInTheFormatThatTheSettingsName() throws IOException {
    Cli run = Cli.run("run", "--config", file("log-format = json", "prot = 1"));
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).isEmpty();
    assertThat(run.out().lines())
        .singleElement()
        .asString()
        .contains("\"event\":\"failed\"", "line 2 has the key", "\"exitCode\":2");
  }

  private String file(String... lines) throws IOException {
    return Files.write(folder.resolve("mutarank.conf"), List.of(lines)).toString();
  }

  private static CommandSpec parse(Map<String, String> variables, String... words) {
    CommandLine root =
        new CommandLine(CommandSpec.create())
            .addSubcommand(new RunCommand())
            .addSubcommand(new StatusCommand());
    List<String> all = new Settings(root, variables, List.of(words)).apply();
    return root.parseArgs(all.toArray(String[]::new)).subcommand().commandSpec();
  }

  private static List<Object> values(CommandSpec command, String... flags) {
    return List.of(flags).stream()
        .map(flag -> command.findOption(flag).<Object>getValue())
        .toList();
  }
}
