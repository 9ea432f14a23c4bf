package dev.mutarank.app.internal.serve;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.BadInputException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Gives each named model its options: those of its {@code --for}, over the command's own. */
final class OptionsByModel {
  /** Besides the queue's, these mean the same for any model. Others speak of one's own data. */
  private static final Set<String> GENERAL = Set.of("--promote-every", "--second-opinions");

  private OptionsByModel() {}

  static Map<String, ModelOptions> of(List<String> names, CommandSpec command, List<String> given) {
    for (String one : given) {
      if (names.stream().noneMatch(name -> one.startsWith(name + ":"))) {
        throw new BadInputException(
            "--for %s does not start with a model's name; write NAME:OPTION=VALUE, with one of %s"
                .formatted(quote(one), String.join(", ", names)));
      }
    }
    if (names.size() > 1) {
      refuseParticular(command, names.get(0));
    }
    Map<String, ModelOptions> all = new LinkedHashMap<>();
    names.forEach(name -> all.put(name, ofOne(name, command, given)));
    refuseSharedProject(all);
    return all;
  }

  /** It compares values, so that a setting such as {@code force-bundle = false} passes. */
  private static void refuseParticular(CommandSpec command, String example) {
    CommandSpec queue = CommandSpec.forAnnotatedObject(new QueueOptions());
    for (OptionSpec unset : parser(new ModelOptions()).getCommandSpec().options()) {
      String flag = unset.longestName();
      if (!GENERAL.contains(flag)
          && queue.findOption(flag) == null
          && !Objects.equals(unset.getValue(), command.findOption(flag).getValue())) {
        throw new BadInputException(
            "%s is about one model, and there are several; say which, as in --for %s:%s%s"
                .formatted(
                    flag,
                    example,
                    flag.substring(2),
                    unset.typeInfo().isBoolean() ? "" : "=" + unset.paramLabel()));
      }
    }
  }

  private static ModelOptions ofOne(String name, CommandSpec command, List<String> given) {
    ModelOptions options = new ModelOptions();
    CommandLine parser = parser(options);
    ParseResult own = parse(name, parser, given);
    for (OptionSpec option : parser.getCommandSpec().options()) {
      if (!own.hasMatchedOption(option)) {
        option.setValue(command.findOption(option.longestName()).getValue());
      }
    }
    return options;
  }

  private static ParseResult parse(String name, CommandLine parser, List<String> given) {
    String start = name + ":";
    List<String> arguments =
        given.stream()
            .filter(one -> one.startsWith(start))
            .map(one -> one.substring(start.length()).replaceFirst("^(--)?", "--"))
            .toList();
    for (String argument : arguments) {
      String flag = argument.split("=", 2)[0];
      if (!parser.getCommandSpec().optionsMap().containsKey(flag)) {
        throw new BadInputException(
            "--for %s: %s is no option that one model can have to itself; see 'mutarank run --help'"
                .formatted(name, quote(flag)));
      }
    }
    try {
      return parser.parseArgs(arguments.toArray(String[]::new));
    } catch (ParameterException e) {
      throw new BadInputException(
          "--for %s: %s; see 'mutarank run --help'".formatted(name, e.getMessage()), e);
    }
  }

  private static CommandLine parser(ModelOptions options) {
    return new CommandLine(options)
        .setExpandAtFiles(false)
        .registerConverter(Duration.class, Choices::duration)
        .registerConverter(
            ConnectorOptions.LoggerMode.class, Choices.of(ConnectorOptions.LoggerMode.class));
  }

  private static void refuseSharedProject(Map<String, ModelOptions> all) {
    Map<String, String> users = new HashMap<>();
    all.forEach(
        (name, options) -> {
          String other = options.studioProject().map(key -> users.put(key, name)).orElse(null);
          if (other != null) {
            throw new BadInputException(
                "%s and %s would take each other's labels from one Label Studio project; add --for %s:label-studio-project=N"
                    .formatted(other, name, name));
          }
        });
  }
}
