package dev.mutarank.app.internal.settings;

import dev.mutarank.app.internal.console.LogFormat;
import dev.mutarank.app.internal.console.ServingCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.BadInputException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The settings of one command line: a flag beats a variable, and that beats the file. A serving
 * command gets them all, as if they had been typed. A client gets only the {@link #SHARED} ones,
 * and as defaults, so that one file can describe a deployment and {@code quality} still reads
 * either the pipeline or files, as its own flags say.
 */
public final class Settings {
  private static final String CONFIG = "--config";
  private static final Set<String> SHARED =
      Set.of("--bootstrap-servers", "--prefix", "--kafka-config", "--partitions", "--wait");
  private static final List<String> HELP = List.of("-h", "--help", "-V", "--version");

  private final CommandLine command;
  private final Arguments arguments;
  private final List<Setting> variables;
  private final String fileVariable;
  private final Set<String> settable = new HashSet<>(SHARED);
  private final List<Setting> chosen = new ArrayList<>();
  private @Nullable List<Setting> file;

  public Settings(CommandLine root, Map<String, String> environment, List<String> words) {
    arguments = new Arguments(words);
    command = arguments.command(root);
    variables = Variables.read(environment);
    fileVariable = environment.getOrDefault(Setting.variableOf(CONFIG), "").strip();
    root.getSubcommands().values().stream()
        .filter(Settings::serves)
        .flatMap(serving -> serving.getCommandSpec().options().stream())
        .map(OptionSpec::longestName)
        .filter(flag -> !flag.equals(CONFIG) && !HELP.contains(flag))
        .forEach(settable::add);
  }

  /**
   * How a serving command logs; empty for any other. It never fails, since {@link #apply} and
   * picocli must have the log to report to.
   */
  public Optional<LogFormat> logFormat() {
    if (!serves(command)) {
      return Optional.empty();
    }
    String flag = ServingCommand.LOG_FORMAT;
    try {
      boolean json =
          arguments
              .value(flag)
              .or(() -> settingsOf(flag).stream().map(Setting::value).findFirst())
              .filter("json"::equalsIgnoreCase)
              .isPresent();
      return Optional.of(json ? LogFormat.JSON : LogFormat.TEXT);
    } catch (BadInputException e) {
      return Optional.of(LogFormat.TEXT);
    }
  }

  /** Checks the settings, gives them to the command, and returns the words that it is to parse. */
  public List<String> apply() {
    List<String> words = new ArrayList<>(arguments.words());
    if (!command.getCommandSpec().optionsMap().containsKey(CONFIG)
        || HELP.stream().anyMatch(arguments::has)) {
      return words;
    }
    file().forEach(this::checkKey);
    Set<String> taken = serves(command) ? settable : SHARED;
    command.getCommandSpec().options().stream()
        .filter(one -> taken.contains(one.longestName()) && !arguments.has(one.longestName()))
        .forEach(this::choose);
    if (serves(command)) {
      variables.forEach(this::warnIfUnknown);
      words.addAll(1, chosen.stream().map(one -> one.flag() + "=" + one.value()).toList());
    } else {
      command.setDefaultValueProvider(this::defaultOf);
    }
    return words;
  }

  /** Adds to an error where the flags and values that it names were set. */
  public String withOrigins(String message) {
    return file == null && !fileVariable.isEmpty() && !arguments.has(CONFIG)
        ? Origins.addTo(
            message, List.of(new Setting(CONFIG, fileVariable, Setting.variableOf(CONFIG))))
        : Origins.addTo(message, chosen);
  }

  private void choose(OptionSpec option) {
    List<Setting> own = settingsOf(option.longestName());
    if (own.size() > 1 && !option.isMultiValue()) {
      throw new BadInputException(
          "%s sets %s again, after %s; keep one of them"
              .formatted(own.get(1).origin(), option.longestName(), own.get(0).origin()));
    }
    chosen.addAll(own);
  }

  private List<Setting> settingsOf(String flag) {
    List<Setting> own =
        of(flag, variables).stream().flatMap(one -> Variables.split(one, settable)).toList();
    return own.isEmpty() ? of(flag, file()) : own;
  }

  /** Picocli would take a dollar in a default for one of its own variables. */
  private @Nullable String defaultOf(ArgSpec argument) {
    return argument instanceof OptionSpec option
        ? of(option.longestName(), chosen).stream()
            .map(one -> one.value().replace("$", "$$"))
            .findFirst()
            .orElse(null)
        : null;
  }

  /** Users have variables of their own, such as MUTARANK_HOME, so this is no error. */
  private void warnIfUnknown(Setting variable) {
    if (!settable.contains(variable.flag())) {
      new Terminal(command.getCommandSpec())
          .warn("the variable " + variable.origin() + " is no setting, and is ignored");
    }
  }

  private void checkKey(Setting line) {
    if (!settable.contains(line.flag())) {
      throw new BadInputException(
          "%s has the key %s, which is no setting; use a flag of 'mutarank run --help' or 'mutarank bridge --help', and put Kafka's own keys into --kafka-config"
              .formatted(line.origin(), BadInputException.quote(line.flag().substring(2))));
    }
  }

  private List<Setting> file() {
    if (file == null) {
      String name = arguments.value(CONFIG).orElse(fileVariable);
      try {
        file = name.isEmpty() ? List.of() : SettingsFile.read(Path.of(name));
      } catch (InvalidPathException e) {
        throw new BadInputException(CONFIG + " is no path: " + e.getReason(), e);
      }
    }
    return file;
  }

  private static List<Setting> of(String flag, List<Setting> all) {
    return all.stream().filter(one -> one.flag().equals(flag)).toList();
  }

  private static boolean serves(CommandLine command) {
    return command.getCommand() instanceof ServingCommand;
  }
}
