package dev.mutarank.app.internal.console;

import picocli.CommandLine.Option;

/** A command that runs until it is stopped, and whose {@link Terminal} speaks through the log. */
public abstract class ServingCommand extends ConsoleCommand {
  public static final String LOG_FORMAT = "--log-format";

  /** The log opens before the flags are parsed, so that a bad flag is reported in its format. */
  @SuppressWarnings("unused")
  @Option(
      names = LOG_FORMAT,
      paramLabel = "FORMAT",
      description = "text, or json for one object a line on standard output. Default: text.")
  private LogFormat logFormat = LogFormat.TEXT;
}
