package dev.mutarank.benchmarks;

import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The benchmarks of the papers' variants, whose tables have a page of their own. */
@Command(
    name = "papers",
    description = "Measures the papers' variants, and rewrites the figures in docs/papers.md.",
    subcommands = {NodeRankBenchmark.class, MlPriorBenchmark.class, UncertaintyBenchmark.class})
final class PapersBenchmark {
  private PapersBenchmark() {}

  /** Makes that page the default of a benchmark's {@code --out}. */
  static final class OwnPage implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      OptionSpec out = command.findOption("--out");
      return command
          .remove(out)
          .addOption(
              out.toBuilder()
                  .defaultValue(Places.ROOT.resolve("docs/papers.md").toString())
                  .description("The page to update. Default: docs/papers.md.")
                  .build());
    }
  }
}
