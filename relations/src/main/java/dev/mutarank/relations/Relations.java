package dev.mutarank.relations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line of this module. */
@Command(
    name = "mutarank relations",
    mixinStandardHelpOptions = true,
    version = "mutarank 0.1.0",
    scope = CommandLine.ScopeType.INHERIT,
    usageHelpWidth = 100,
    description = "Predicts and checks the metamorphic relations of Java functions.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done.",
      "1:A relation is broken, none could be tested, or an unexpected failure.",
      "2:A bad argument or file."
    },
    subcommands = {
      PredictCommand.class,
      CheckCommand.class,
      CrossValidateCommand.class,
      CorpusCommand.class
    })
public final class Relations {
  static final int BROKEN = 1;

  private static final int BAD_INPUT = 2;

  private Relations() {}

  public static void main(String[] arguments) {
    System.exit(
        execute(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            arguments));
  }

  static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    return new CommandLine(new Relations())
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Kernel.class, Relations::kernel)
        .setParameterExceptionHandler(
            (e, unused) -> {
              String command = e.getCommandLine().getCommandSpec().qualifiedName();
              return fail(err, e.getMessage() + "; see '" + command + " --help'", BAD_INPUT);
            })
        .setExecutionExceptionHandler(
            (e, unused, parsed) ->
                e instanceof UsageException
                    ? fail(err, String.valueOf(e.getMessage()), BAD_INPUT)
                    : fail(err, e.toString(), BROKEN))
        .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
  }

  private static Kernel kernel(String word) {
    for (Kernel kernel : Kernel.values()) {
      if (kernel.word().equals(word)) {
        return kernel;
      }
    }
    throw new CommandLine.TypeConversionException("use slice, random-walk, graphlet or node-path");
  }

  /** Masks control characters, which a name in bytecode may hold. */
  static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }

  private static int fail(PrintWriter err, String message, int code) {
    err.println("error: " + printable(message));
    return code;
  }
}
