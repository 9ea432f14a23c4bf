package dev.mutarank.app.internal.help;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.app.Cli;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class HelpLayoutTest {
  private static final Pattern FLAG = Pattern.compile("(?m)(?<=^ {6}|^  -., )--[a-z-]+");

  @Test
  void commandsComeInGroups() {
    String help = Cli.ok("--help").out();
    Section.COMMANDS.forEach(
        group ->
            assertThat(help.substring(help.indexOf(group.heading())))
                .containsSubsequence(group.names().stream().map(name -> "\n  " + name).toList()));
    assertThat(help)
        .containsSubsequence("Other commands:", "  completion")
        .doesNotContain("correlate");
  }

  @Test
  void everydayOptionsComeFirstAndNoneComesTwice() {
    Section.EVERYDAY.forEach(
        (command, everyday) ->
            assertThat(flagsOf(command))
                .startsWith(everyday.names().toArray(String[]::new))
                .doesNotHaveDuplicates());
    assertThat(Cli.ok("scan", "--help").out())
        .startsWith("Usage: mutarank scan --data=PATH --out=FILE [OPTIONS]")
        .containsSubsequence("Tables:", "Graphs:", "The papers' methods:", "--kill-runs");
  }

  @Test
  void helpIsACommandToo() {
    assertThat(Cli.ok("help", "scan").out()).isEqualTo(Cli.ok("scan", "--help").out());
  }

  @Test
  void topicsNameOnlyFlagsThatExist() {
    List<String> all =
        Section.EVERYDAY.keySet().stream().flatMap(name -> flagsOf(name).stream()).toList();
    Section.TOPICS.forEach(topic -> assertThat(all).containsAll(topic.names()));
    assertThat(all).contains("--duplicates-of", "--device");
  }

  private static List<String> flagsOf(String command) {
    return FLAG.matcher(Cli.ok(command, "--help").out()).results().map(MatchResult::group).toList();
  }
}
