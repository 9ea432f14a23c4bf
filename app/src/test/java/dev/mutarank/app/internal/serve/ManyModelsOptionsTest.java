package dev.mutarank.app.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.app.Cli;
import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.Progress;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ManyModelsOptionsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --bundle a=x --bundle a=y                                  | two bundles have the name
          --bundle a.b=x --bundle a_b=y                              | would collide
          --bundle Fraud=x --bundle fraud=y                          | would collide
          --bundle metrics=x                                         | own route
          --bundle -a=x                                              | start with a letter
          --bundle a=                                                | names no file
          --bundle a=x --bundle y                                    | y has no name
          --bundle x --bundle y                                      | x has no name
          --bundle a=x --prefix mutarank                             | --prefix has no meaning
          --bundle a=x --bundle b=y --threshold 0.3                  | --for a:threshold=
          --bundle a=x --bundle b=y --method least-confidence        | --for a:method=
          --bundle a=x --bundle b=y --kserve all                     | --for a:kserve=
          --bundle a=x --bundle b=y --display-columns name           | --for a:display-columns=
          --bundle a=x --bundle b=y --force-bundle                   | --for a:force-bundle
          --bundle a=x --bundle b=y --for c:threshold=0.3            | one of a, b
          --bundle a=x --bundle b=y --for a:port=1                   | no option that one model
          --bundle a=x --bundle b=y --for b:max-pending=0            | --for b:
          --bundle a=x --bundle b=y --for b:method=nope              | b:
          --bundle a=x --bundle b=y --for b:pictures=here            | b: --pictures needs
          --bundle x --for x:threshold=0.3                           | needs named bundles
          --bundle a=x --bundle b=y --for a:label-studio=http://127.0.0.1:1 --for b:label-studio=http://127.0.0.1:1/ | each other's labels
          """)
  void refusesWhatCouldReachTheWrongModel(String words, String message) {
    Cli.run((Object[]) ("run " + words).split(" ", -1)).assertFailed(2, message);
  }

  @Test
  void aProcessWithEveryRoleTakesAPartitionForEachCoreOfAModelsShare() {
    Set<Role> all = EnumSet.allOf(Role.class);
    assertThat(
            Stream.of(0, 2, 16)
                .map(
                    cores ->
                        new ModelOptions.Shared(all, "cpu", true, 5, cores).defaultPartitions()))
        .containsExactly(1, 2, 4);
    assertThat(
            new ModelOptions.Shared(Set.of(Role.TOPOLOGY), "cpu", true, 5, 1).defaultPartitions())
        .isEqualTo(4);
  }

  @Test
  void anExistingFileStaysAPath() throws IOException {
    assertThat(NamedBundle.parse(List.of(folder.resolve("lr=0.1.bundle").toString()))).isEmpty();
    assertThat(NamedBundle.parse(List.of("a=lr=0.1.bundle")))
        .containsExactly(new NamedBundle("a", Path.of("lr=0.1.bundle")));
    Path here = Files.createTempFile(Path.of(""), "lr=", ".bundle");
    try {
      assertThat(NamedBundle.parse(List.of(here.toString()))).isEmpty();
    } finally {
      Files.delete(here);
    }
  }

  @Test
  void aModelsOwnOptionsGoOverTheCommands() {
    CommandLine command =
        new CommandLine(new ModelOptions()).registerConverter(Duration.class, Choices::duration);
    command.parseArgs("--max-age=1d", "--max-pending=7");
    List<String> own = List.of("a:max-pending=9", "a:no-collapse", "ab:--method=least-confidence");
    List<PipelineSettings> models =
        OptionsByModel.of(List.of("a", "ab"), command.getCommandSpec(), own).values().stream()
            .map(options -> settings(options).pipeline())
            .toList();
    assertThat(models).extracting(one -> one.queue().maxPending()).containsExactly(9, 7);
    assertThat(models).extracting(one -> one.queue().collapse()).containsExactly(false, true);
    assertThat(models).extracting(one -> one.queue().maxAge()).containsOnly(Duration.ofDays(1));
    assertThat(models)
        .extracting(PipelineSettings::method)
        .containsExactly(Optional.empty(), Optional.of("least-confidence"));
  }

  @Test
  void theQueuesShareTheHeap() {
    assertThat(new HeapShare(2L << 30, 10).defaultPending()).isEqualTo(90_000);
    assertThat(new HeapShare(64L << 30, 10).defaultPending()).isEqualTo(1_000_000);
    assertThat(new HeapShare(1L << 29, 1).defaultPending()).isEqualTo(1_000_000);

    ModelOptions large = new ModelOptions();
    new CommandLine(large).parseArgs("--max-pending=1000000");
    List<ModelSettings> two = List.of(settings(large), settings(large));
    assertThat(new HeapShare(2L << 30, 2).warning(two, List.of(large)))
        .hasValueSatisfying(warning -> assertThat(warning).contains("2,000,000", "917,504"));
    assertThat(new HeapShare(8L << 30, 2).warning(two, List.of(large))).isEmpty();
  }

  @Test
  void pausesDoubleUpToALimitAndStartOverAfterARecovery() {
    assertThat(
            Stream.iterate(Duration.ZERO, last -> Keeper.nextPause(last, Duration.ofSeconds(5)))
                .map(Duration::toSeconds)
                .limit(9))
        .containsExactly(0L, 2L, 4L, 8L, 16L, 32L, 64L, 120L, 120L);
    assertThat(Keeper.nextPause(Duration.ofMinutes(2), Duration.ofHours(1))).hasSeconds(2);
  }

  private ModelSettings settings(ModelOptions options) {
    return options.settings(
        folder,
        new Deployment("", "any", Map.of()),
        new ModelOptions.Shared(EnumSet.allOf(Role.class), "cpu", true, 5, 1),
        Progress.SILENT);
  }
}
