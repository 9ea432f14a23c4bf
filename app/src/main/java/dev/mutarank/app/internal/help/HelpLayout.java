package dev.mutarank.app.internal.help;

import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_SYNOPSIS;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.OptionSpec;

/** Lays the help out in {@link Section}s, so that it starts with what most users need. */
public final class HelpLayout {
  private HelpLayout() {}

  public static void applyTo(CommandLine root) {
    root.getHelpSectionMap().put(SECTION_KEY_COMMAND_LIST_HEADING, help -> "");
    root.getHelpSectionMap().put(SECTION_KEY_COMMAND_LIST, HelpLayout::commands);
    Section.EVERYDAY.forEach(
        (name, everyday) -> {
          CommandLine command = root.getCommandSpec().subcommands().get(name);
          if (command != null) {
            command.getHelpSectionMap().put(SECTION_KEY_SYNOPSIS, HelpLayout::synopsis);
            command.getHelpSectionMap().put(SECTION_KEY_OPTION_LIST, help -> flags(help, everyday));
          }
        });
  }

  private static String synopsis(Help help) {
    return help.commandSpec().options().stream()
        .filter(option -> option.required() && option.group() == null)
        .map(option -> " " + option.longestName() + "=" + option.paramLabel())
        .collect(
            Collectors.joining(
                "", help.commandSpec().qualifiedName(), " [OPTIONS]" + System.lineSeparator()));
  }

  private static String commands(Help help) {
    Map<String, Help> left = new LinkedHashMap<>(help.subcommands());
    return take(Section.COMMANDS, left, help::commandList)
        + section("Other commands", left, help::commandList);
  }

  private static String flags(Help help, Section everyday) {
    Map<String, OptionSpec> left = new LinkedHashMap<>();
    help.commandSpec().options().forEach(option -> left.put(option.longestName(), option));
    Function<Map<String, OptionSpec>, String> list =
        options -> {
          Help.Layout layout = help.createDefaultLayout();
          layout.addOptions(new ArrayList<>(options.values()), help.parameterLabelRenderer());
          return layout.toString();
        };
    String first = take(List.of(everyday), left, list);
    String topics = take(Section.TOPICS, left, list);
    return first + section("More options", left, list) + topics;
  }

  /** Lists the sections' entries, and removes them from those that are {@code left}. */
  private static <T> String take(
      List<Section> sections, Map<String, T> left, Function<Map<String, T>, String> list) {
    StringBuilder text = new StringBuilder();
    for (Section section : sections) {
      Map<String, T> own = new LinkedHashMap<>();
      section.names().stream()
          .filter(left::containsKey)
          .forEach(name -> own.put(name, left.remove(name)));
      text.append(section(section.heading(), own, list));
    }
    return text.toString();
  }

  private static <T> String section(
      String heading, Map<String, T> entries, Function<Map<String, T>, String> list) {
    return entries.isEmpty() ? "" : "%n%s:%n%s".formatted(heading, list.apply(entries));
  }
}
