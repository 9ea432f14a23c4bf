package dev.mutarank.app;

import dev.mutarank.app.internal.answers.CheckLabelsCommand;
import dev.mutarank.app.internal.answers.CompareCommand;
import dev.mutarank.app.internal.answers.QualityCommand;
import dev.mutarank.app.internal.answers.SlicesCommand;
import dev.mutarank.app.internal.client.DeadLettersCommand;
import dev.mutarank.app.internal.client.ExportCommand;
import dev.mutarank.app.internal.client.ForgetCommand;
import dev.mutarank.app.internal.client.QueueCommand;
import dev.mutarank.app.internal.client.RankerCommand;
import dev.mutarank.app.internal.client.SendCommand;
import dev.mutarank.app.internal.client.StatusCommand;
import dev.mutarank.app.internal.client.TopicsCommand;
import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.demo.DemoCommand;
import dev.mutarank.app.internal.doctor.DoctorCommand;
import dev.mutarank.app.internal.help.CompletionCommand;
import dev.mutarank.app.internal.help.HelpLayout;
import dev.mutarank.app.internal.offline.CorrelateCommand;
import dev.mutarank.app.internal.offline.EvaluateCommand;
import dev.mutarank.app.internal.offline.PerturbCommand;
import dev.mutarank.app.internal.offline.PerturbImagesCommand;
import dev.mutarank.app.internal.offline.RankCommand;
import dev.mutarank.app.internal.offline.ScanCommand;
import dev.mutarank.app.internal.offline.SelectCommand;
import dev.mutarank.app.internal.prepare.PrepareCommand;
import dev.mutarank.app.internal.serve.BridgeCommand;
import dev.mutarank.app.internal.serve.RunCommand;
import dev.mutarank.streams.log.internal.RunLog;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The root command. */
@Command(
    name = "mutarank",
    description = {
      "Ranks a classifier's unlabeled inputs by how likely it got them wrong.",
      "For the metamorphic relations of Java functions, see 'mutarank relations --help'."
    },
    mixinStandardHelpOptions = true,
    version = "mutarank " + RunLog.VERSION,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    sortSynopsis = false,
    usageHelpWidth = 100,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done.",
      "1:An unexpected failure.",
      "2:A bad argument or file.",
      "3:Kafka or a model's server did not answer, or refused."
    },
    subcommands = {
      DemoCommand.class,
      ScanCommand.class,
      PrepareCommand.class,
      RankCommand.class,
      EvaluateCommand.class,
      SelectCommand.class,
      PerturbCommand.class,
      PerturbImagesCommand.class,
      CorrelateCommand.class,
      RunCommand.class,
      StatusCommand.class,
      SendCommand.class,
      QueueCommand.class,
      QualityCommand.class,
      CompareCommand.class,
      SlicesCommand.class,
      CheckLabelsCommand.class,
      ExportCommand.class,
      ForgetCommand.class,
      DeadLettersCommand.class,
      RankerCommand.class,
      BridgeCommand.class,
      TopicsCommand.class,
      DoctorCommand.class,
      CompletionCommand.class
    })
final class Mutarank {
  private Mutarank() {}

  /**
   * Runs a command line and returns its exit code. Results go to {@code out}, all else to {@code
   * err}.
   */
  static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    return execute(out, err, System.getenv(), arguments);
  }

  static int execute(
      PrintWriter out, PrintWriter err, Map<String, String> environment, String... arguments) {
    CommandLine command =
        new CommandLine(new Mutarank())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .registerConverter(Duration.class, Choices::duration);
    readEnumsAsWords(command);
    HelpLayout.applyTo(command);
    return new Invocation(command, environment, withHelp(List.of(arguments))).run();
  }

  /** No arguments ask for the help, and so does "help", with or without a command after it. */
  private static List<String> withHelp(List<String> words) {
    return words.isEmpty() || words.get(0).equals("help")
        ? Stream.concat(words.stream().skip(1), Stream.of("--help")).toList()
        : words;
  }

  private static void readEnumsAsWords(CommandLine command) {
    command.getCommandSpec().args().stream()
        .flatMap(argument -> Stream.of(argument.auxiliaryTypes()))
        .filter(Class::isEnum)
        .forEach(type -> readAsWords(type, command));
    command.getSubcommands().values().forEach(Mutarank::readEnumsAsWords);
  }

  private static <E> void readAsWords(Class<E> type, CommandLine command) {
    command.registerConverter(type, Choices.of(type));
  }
}
