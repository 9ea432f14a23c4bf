package dev.mutarank.app.internal.prepare;

import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Outputs;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.DeviceOption;
import dev.mutarank.app.internal.options.GraphOptions;
import dev.mutarank.app.internal.options.PolicyOptions;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "prepare",
    description = "Train a model's mutants and first ranker, and write them as a bundle.")
public final class PrepareCommand extends ConsoleCommand {

  @Mixin private SubjectOptions subject;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "BUNDLE",
      description = "The bundle file to write.")
  private Path out;

  @Option(
      names = "--dry-run",
      description = "Read the files, try small parts of them, and estimate the time and memory.")
  private boolean dryRun;

  @Mixin private TableOptions table;
  @Mixin private PolicyOptions policy;
  @Mixin private GraphOptions graph;
  @Mixin private DeviceOption device;

  @Override
  protected void run(Terminal terminal) {

    PrepareJob job = new PrepareJob(subject, table, graph, policy, terminal);
    Outputs.check(out, job.sources().toArray(Path[]::new));
    try (Compute compute = device.open()) {

      if (dryRun) {
        report(job.estimate(compute), terminal);
      } else {
        job.write(job.read(compute), id -> true, out);
        terminal.print("Wrote %s", out);
      }
    }
  }

  private static void report(DryRun.Forecast forecast, Terminal terminal) {
    terminal.print("Preparing should take %s of memory. Nothing was written.", forecast.inWords());
    if (forecast.heapBytes() > Runtime.getRuntime().maxMemory()) {
      terminal.warn(
          "the heap may be too small for that; allow more with JAVA_OPTS=-Xmx"
              + forecast.heapGibibytes()
              + "g");
    }
  }
}
