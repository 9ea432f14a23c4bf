package dev.mutarank.app;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.gnn.Activation;
import dev.mutarank.engine.kind.ModelUnavailableException;
import dev.mutarank.engine.rank.Lane;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.select.Goal;
import dev.mutarank.engine.sequence.Readout;
import dev.mutarank.engine.source.FileIds;
import dev.mutarank.papers.Perturbation;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The root command, and how failures become messages and exit codes. */
@Command(
    name = "mutarank",
    description = {
      "Ranks a classifier's unlabeled inputs by how likely it got them wrong.",
      "For the metamorphic relations of Java functions, see 'mutarank relations --help'."
    },
    mixinStandardHelpOptions = true,
    version = "mutarank 0.1.0",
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
      RunCommand.class,
      SendCommand.class,
      QueueCommand.class,
      QualityCommand.class,
      ExportCommand.class,
      ForgetCommand.class,
      RankerCommand.class,
      BridgeCommand.class,
      TopicsCommand.class,
      DoctorCommand.class
    })
final class Mutarank {
  static final int UNEXPECTED = 1;
  static final int BAD_INPUT = 2;
  static final int KAFKA_UNAVAILABLE = 3;

  private Mutarank() {}

  /**
   * Runs a command line and returns its exit code. Results go to {@code out}, all else to {@code
   * err}.
   */
  static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine command =
        new CommandLine(new Mutarank())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .registerConverter(Duration.class, Choices::duration)
            .registerConverter(Perturbation.class, Choices.of(Perturbation.class))
            .registerConverter(KillOptions.Rule.class, Choices.of(KillOptions.Rule.class))
            .registerConverter(
                ConnectorOptions.LoggerMode.class, Choices.of(ConnectorOptions.LoggerMode.class))
            .registerConverter(DeepOptions.KindName.class, Choices.of(DeepOptions.KindName.class))
            .registerConverter(
                ImageOptions.DetectorName.class, Choices.of(ImageOptions.DetectorName.class))
            .registerConverter(FileIds.class, Choices.of(FileIds.class))
            .registerConverter(Readout.class, Choices.of(Readout.class))
            .registerConverter(Lane.class, Choices.of(Lane.class))
            .registerConverter(Goal.class, Choices.of(Goal.class))
            .registerConverter(Role.class, Choices.of(Role.class))
            .registerConverter(Activation.class, Choices.of(Activation.class))
            .registerConverter(ReferenceMode.class, Choices.of(ReferenceMode.class))
            .setParameterExceptionHandler(
                (e, unused) ->
                    fail(
                        err,
                        BAD_INPUT,
                        "%s; see '%s --help'"
                            .formatted(
                                e.getMessage(),
                                e.getCommandLine().getCommandSpec().qualifiedName())))
            .setExecutionExceptionHandler((e, unused, parsed) -> report(err, e));
    try {
      return command.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    } catch (OutOfMemoryError e) {
      return fail(err, UNEXPECTED, "out of memory; allow more with JAVA_OPTS=-Xmx8g");
    }
  }

  private static int report(PrintWriter err, Exception e) {
    if (e instanceof BadInputException bad) {
      fail(err, BAD_INPUT, e.getMessage());
      bad.example().forEach(line -> err.println("    " + line));
      return BAD_INPUT;
    }
    if (e instanceof KafkaUnavailableException || e instanceof ModelUnavailableException) {
      return fail(err, KAFKA_UNAVAILABLE, e.getMessage());
    }
    if (e instanceof CancellationException) {
      return fail(err, UNEXPECTED, "stopped before the work was done");
    }
    if (System.getenv("MUTARANK_DEBUG") != null) {
      e.printStackTrace(err);
    }
    return fail(err, UNEXPECTED, e + "; run again with MUTARANK_DEBUG=1 for the stack trace");
  }

  private static int fail(PrintWriter err, int code, @Nullable String message) {
    err.println("error: " + Terminal.printable(String.valueOf(message)));
    return code;
  }
}
