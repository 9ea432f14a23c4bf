package dev.mutarank.app.internal.settings;

import dev.mutarank.app.internal.console.LogFormat;
import dev.mutarank.app.internal.console.ServingCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.BadInputException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The settings of one command line, as picocli's defaults: a flag beats a variable, and that beats
 * the file. A serving command takes all its flags from them. A client takes only the {@link
 * #SHARED} ones, so that one file can describe a deployment, and its {@code bundle} does not turn
 * {@code quality} from the pipeline to files.
 */
public final class Settings {
  private static final String CONFIG = "--config";
  private static final Set<String> SHARED =
      Set.of("--bootstrap-servers", "--prefix", "--kafka-config", "--partitions", "--wait");
  private static final List<String> HELP = List.of("-h", "--help", "-V", "--version");

  /** Picocli takes one default per flag, so repeated values are joined by what none can hold. */
  private static final String BETWEEN = "\0";

  private final CommandLine command;
  private final Arguments arguments;
  private final Map<String, String> environment;
  private final Set<String> settable = new HashSet<>(SHARED);
  private final Map<String, List<Setting>> chosen = new TreeMap<>();
  private @Nullable List<Setting> file;

  public Settings(CommandLine root, Map<String, String> environment, List<String> words) {
    this.environment = environment;
    arguments = new Arguments(words);
    command = arguments.command(root);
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
    Optional<String> word;
    try {
      word =
          arguments
              .value(flag)
              .or(
                  () ->
                      of(flag, Variables.read(environment)).stream()
                          .map(Setting::value)
                          .findFirst())
              .or(() -> of(flag, file()).stream().map(Setting::value).findFirst());
    } catch (BadInputException e) {
      return Optional.of(LogFormat.TEXT);
    }
    return Optional.of(
        word.filter("json"::equalsIgnoreCase).isPresent() ? LogFormat.JSON : LogFormat.TEXT);
  }

  /** Checks the settings, and makes them the command's defaults. */
  public void apply() {
    if (option(CONFIG).isEmpty() || HELP.stream().anyMatch(arguments::has)) {
      return;
    }
    List<Setting> variables = Variables.read(environment);
    variables.forEach(this::checkVariable);
    file().forEach(this::checkKey);
    for (String flag : serves(command) ? settable : SHARED) {
      option(flag).filter(any -> !arguments.has(flag)).ifPresent(one -> choose(one, variables));
    }
    command.setDefaultValueProvider(this::defaultOf);
  }

  /** Adds to an error where the flags and values that it names were set. */
  public String withOrigins(String message) {
    List<String> origins =
        chosen.values().stream()
            .flatMap(List::stream)
            .filter(one -> names(message, one.flag()) || namesValue(message, one))
            .map(one -> one.flag() + " is set by " + one.origin())
            .distinct()
            .toList();
    return origins.isEmpty() ? message : message + " (" + String.join(", ", origins) + ")";
  }

  private void choose(OptionSpec option, List<Setting> variables) {
    String flag = option.longestName();
    List<Setting> own = of(flag, variables);
    if (option.isMultiValue()) {
      own = own.stream().flatMap(one -> Variables.split(one).stream()).toList();
    }
    own = own.isEmpty() ? of(flag, file()) : own;
    if (own.size() > 1 && !option.isMultiValue()) {
      throw new BadInputException(
          "%s sets %s again, after %s; keep one of them"
              .formatted(own.get(1).origin(), flag, own.get(0).origin()));
    }
    if (!own.isEmpty()) {
      chosen.put(flag, own);
      if (option.isMultiValue()) {
        splitAlsoBetweenSettings(option);
      }
    }
  }

  private void splitAlsoBetweenSettings(OptionSpec option) {
    String regex =
        option.splitRegex().isEmpty() ? BETWEEN : BETWEEN + "|\\s*" + option.splitRegex() + "\\s*";
    command.getCommandSpec().remove(option).addOption(option.toBuilder().splitRegex(regex).build());
  }

  private @Nullable String defaultOf(ArgSpec argument) {
    List<Setting> own =
        argument instanceof OptionSpec option ? chosen.get(option.longestName()) : null;
    return own == null
        ? null
        : own.stream().map(Setting::value).collect(Collectors.joining(BETWEEN));
  }

  /** Users have variables of their own, such as MUTARANK_HOME, so only a near miss is an error. */
  private void checkVariable(Setting variable) {
    if (settable.contains(variable.flag())) {
      return;
    }
    Optional<String> meant = Spelling.meant(variable.flag(), settable);
    if (meant.isPresent() && option(variable.flag()).isEmpty()) {
      throw new BadInputException(
          "the variable %s is no setting; rename it to %s, or unset it"
              .formatted(variable.origin(), Setting.variableOf(meant.get())));
    }
    if (serves(command) || option(variable.flag()).isPresent()) {
      new Terminal(command.getCommandSpec())
          .warn("the variable " + variable.origin() + " is no setting, and is ignored");
    }
  }

  private void checkKey(Setting line) {
    if (!settable.contains(line.flag())) {
      throw new BadInputException(
          "%s has the key %s, which is no setting; %s"
              .formatted(
                  line.origin(),
                  BadInputException.quote(line.flag().substring(2)),
                  Spelling.meant(line.flag(), settable)
                      .map(meant -> "did you mean " + meant.substring(2) + "?")
                      .orElse(
                          "keys are the flags of 'run' and 'bridge', and Kafka's own go into --kafka-config")));
    }
  }

  private List<Setting> file() {
    if (file == null) {
      String variable = Setting.variableOf(CONFIG);
      String named = environment.getOrDefault(variable, "").strip();
      if (!arguments.has(CONFIG) && !named.isEmpty()) {
        chosen.put(CONFIG, List.of(new Setting(CONFIG, named, variable)));
      }
      String name = arguments.value(CONFIG).orElse(named);
      try {
        file = name.isEmpty() ? List.of() : SettingsFile.read(Path.of(name));
      } catch (InvalidPathException e) {
        throw new BadInputException(CONFIG + " is no path: " + e.getReason(), e);
      }
      chosen.remove(CONFIG);
    }
    return file;
  }

  private Optional<OptionSpec> option(String flag) {
    return Optional.ofNullable(command.getCommandSpec().optionsMap().get(flag));
  }

  private static List<Setting> of(String flag, List<Setting> all) {
    return all.stream().filter(one -> one.flag().equals(flag)).toList();
  }

  /** A file is named by its path, which may follow a model's name. A number may mean anything. */
  private static boolean namesValue(String message, Setting setting) {
    String value = setting.value().substring(setting.value().indexOf('=') + 1);
    return value.matches(".*[./\\\\].*")
        ? names(message, value)
        : message.contains("'" + value + "'");
  }

  private static boolean names(String message, String word) {
    return Pattern.compile("(?<![\\w/.-])" + Pattern.quote(word) + "(?![\\w/-])")
        .matcher(message)
        .find();
  }

  private static boolean serves(CommandLine command) {
    return command.getCommand() instanceof ServingCommand;
  }
}
