package dev.mutarank.app.internal.answers;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.internal.client.WaitOption;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Outputs;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.app.report.internal.Page;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.streams.kafka.Deployment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that reads files if it is given some, and else asks a running pipeline. */
abstract class AnswerCommand extends ConsoleCommand {
  private static final Set<String> FOR_BOTH = Set.of("--json", "--report");

  @Spec private CommandSpec command;

  @Option(names = "--json", description = "Print the answer as JSON.")
  private boolean json;

  @Option(
      names = "--report",
      paramLabel = "DIR",
      description = "Also write it here, as an HTML page with plots and as JSON.")
  private @Nullable Path report;

  @Mixin(name = "wait")
  private WaitOption wait;

  @Mixin(name = "kafka")
  private KafkaOptions kafka;

  /** For a command that takes a mixin of others, but not all of it as it is. */
  static CommandSpec adapted(CommandSpec spec, List<String> optional, List<String> removed) {
    List<OptionSpec> options = List.copyOf(spec.options());
    options.forEach(spec::remove);
    options.stream()
        .filter(option -> !removed.contains(option.longestName()))
        .map(
            option ->
                optional.contains(option.longestName())
                    ? option.toBuilder().required(false).build()
                    : option)
        .forEach(spec::addOption);
    return spec;
  }

  /**
   * Waits for what was sent to the pipeline. Of the command's own flags, only the {@code allowed}
   * ones mean anything there.
   */
  Deployment pipeline(String filesFlag, Set<String> allowed, Terminal terminal)
      throws InterruptedException {
    refuse(
        name ->
            !FOR_BOTH.contains(name) && !allowed.contains(name) && !isForPipeline(command, name),
        "is for files; give " + filesFlag + " too, or leave it out to ask the running pipeline");
    checkReport();
    wait.awaitPipeline(kafka.deployment(), terminal);
    return kafka.deployment();
  }

  /**
   * Fails before the work if an output could not be written, or would overwrite one of the {@code
   * sources}.
   */
  void beforeFiles(List<@Nullable Path> outputs, Path... sources) {
    refuse(
        name -> isForPipeline(command, name),
        "is for a running pipeline, but files were given; leave one of them out");
    outputs.stream().filter(Objects::nonNull).forEach(out -> Outputs.check(out, sources));
    checkReport(sources);
  }

  void refuse(Predicate<String> flag, String why) {
    command.commandLine().getParseResult().matchedOptions().stream()
        .map(OptionSpec::longestName)
        .filter(flag)
        .findFirst()
        .ifPresent(
            name -> {
              throw new BadInputException(name + " " + why);
            });
  }

  Duration patience() {
    return wait.patience();
  }

  void show(Object answer, Page page, Terminal terminal) {
    if (json) {
      terminal.json(Json.bytes(answer));
    } else {
      page.print(terminal);
    }
    if (report != null) {
      page.write(reportFile(report, ".html"));
      AtomicFile.write(reportFile(report, ".json"), out -> out.write(Json.bytes(answer)));
      terminal.note("Wrote " + reportFile(report, ".html"));
    }
  }

  boolean writesPage() {
    return report != null;
  }

  private void checkReport(Path... sources) {
    if (report != null) {
      Outputs.check(reportFile(report, ".html"), sources);
      Outputs.check(reportFile(report, ".json"), sources);
    }
  }

  private Path reportFile(Path folder, String ending) {
    return folder.resolve(command.name() + ending);
  }

  private static boolean isForPipeline(CommandSpec command, String flag) {
    return Stream.of("wait", "kafka")
        .anyMatch(mixin -> requireNonNull(command.mixins().get(mixin)).findOption(flag) != null);
  }
}
