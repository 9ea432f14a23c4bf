package dev.mutarank.app;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Ranker;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "rank", description = "Rank inputs into a CSV file, without Kafka.")
final class RankCommand implements Runnable {
  private static final int SHOWN = 5;

  @Spec private CommandSpec spec;
  @Mixin private BundleOptions options;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "Where to write rank,id,score,predicted,reason.")
  private Path out;

  @Option(
      names = "--method",
      paramLabel = "NAME",
      completionCandidates = Choices.MethodNames.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: the bundle's own.")
  private @Nullable String method;

  @Override
  public void run() {
    Terminal terminal = new Terminal(spec);
    Outputs.check(out, options.sources());
    try (Bundle bundle = Bundle.open(options.bundle)) {
      Ranker ranker = method == null ? bundle.ranker() : bundle.ranker(method, terminal);
      List<Ranked> queue =
          ranker.rank(options.features(bundle, id -> true, terminal), bundle.featurizer());
      Ranked.write(queue, out);
      terminal.queue(queue, SHOWN);
      terminal.print("Wrote %,d ranked inputs to %s", queue.size(), out);
    }
  }
}
