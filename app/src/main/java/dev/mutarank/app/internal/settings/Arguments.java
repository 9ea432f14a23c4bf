package dev.mutarank.app.internal.settings;

import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** What must be known of a command line before picocli parses it. */
record Arguments(List<String> words) {
  /** The innermost command that it names. */
  CommandLine command(CommandLine root) {
    CommandLine command = root;
    for (String word : words) {
      CommandLine inner = command.getSubcommands().get(word);
      if (inner == null) {
        break;
      }
      command = inner;
    }
    return command;
  }

  boolean has(String flag) {
    return flags().stream().anyMatch(word -> word.equals(flag) || word.startsWith(flag + "="));
  }

  Optional<String> value(String flag) {
    List<String> flags = flags();
    int at = flags.indexOf(flag);
    return at >= 0
        ? flags.stream().skip(at + 1).findFirst()
        : flags.stream()
            .filter(word -> word.startsWith(flag + "="))
            .map(word -> word.substring(flag.length() + 1))
            .findFirst();
  }

  private List<String> flags() {
    return words.stream().takeWhile(word -> !word.equals("--")).toList();
  }
}
