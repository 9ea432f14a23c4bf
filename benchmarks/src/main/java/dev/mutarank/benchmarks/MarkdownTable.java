package dev.mutarank.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** A table whose first column is text and whose others are figures. */
final class MarkdownTable {
  private final StringBuilder text = new StringBuilder();

  MarkdownTable(String... header) {
    row(header);
    text.append("|---|").append("--:|".repeat(header.length - 1)).append('\n');
  }

  MarkdownTable(String first, List<String> others) {
    this(cells(first, others));
  }

  void row(String name, List<String> figures) {
    row(cells(name, figures));
  }

  void row(String... cells) {
    text.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  @Override
  public String toString() {
    return text.toString();
  }

  private static String[] cells(String first, List<String> others) {
    return Stream.concat(Stream.of(first), others.stream()).toArray(String[]::new);
  }
}
