package dev.mutarank.app;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "prepare",
    description = "Train a model's mutants and first ranker, and write them as a bundle.")
final class PrepareCommand implements Runnable {
  @Spec private CommandSpec spec;
  @Mixin private SubjectOptions subject;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "BUNDLE",
      description = "The bundle file to write.")
  private Path out;

  @Mixin private TableOptions table;
  @Mixin private PolicyOptions policy;
  @Mixin private GraphOptions graph;
  @Mixin private DeviceOption device;

  @Override
  public void run() {
    Terminal terminal = new Terminal(spec);
    SubjectOptions.Shared shared = new SubjectOptions.Shared(graph, table, policy, device);
    Outputs.check(out, subject.sources(shared).toArray(Path[]::new));
    subject.prepare(shared, true, out, terminal);
    terminal.print("Wrote %s", out);
  }
}
