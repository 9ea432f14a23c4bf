package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Where a benchmark finds its data and puts its figures. */
final class Places {
  static final Path ROOT = Path.of(System.getProperty("mutarank.root", "."));

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Holds graphs, tables, fashion, streams and tasks. Default: ../shared/data.")
  private Path data = ROOT.resolve("../shared/data");

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The page to update. Default: docs/results.md.")
  private Path page = ROOT.resolve("docs/results.md");

  Path graph(String name) {
    return folder("graphs", name);
  }

  Path table(String name) {
    return folder("tables", name);
  }

  Path stream(String name) {
    return folder("streams", name);
  }

  Path task(String name) {
    return folder("tasks", name);
  }

  Path fashion() {
    return folder("fashion", "");
  }

  private Path folder(String kind, String name) {
    Path folder = data.resolve(kind).resolve(name);
    if (!Files.isDirectory(folder)) {
      throw new BadInputException(folder + " does not exist; name the data folder with --data");
    }
    return folder;
  }

  void publish(String name, MarkdownTable table) throws IOException {
    publish(name, table.toString());
  }

  /**
   * Prints a table, and puts it between the page's two markers of that name, or else at its end.
   */
  void publish(String name, String table) throws IOException {
    System.out.println(table);
    String start = "<!-- " + name + " -->\n";
    String end = "<!-- /" + name + " -->\n";
    String old = Files.exists(page) ? Files.readString(page) : "";
    String text =
        old.contains(start) && old.contains(end)
            ? old.substring(0, old.indexOf(start)) + start + table + old.substring(old.indexOf(end))
            : old + "\n" + start + table + end;
    AtomicFile.write(page, out -> out.write(text.getBytes(UTF_8)));
  }
}
