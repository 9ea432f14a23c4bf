package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.console.Outputs;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.LaneOption;
import dev.mutarank.app.report.QueueReport;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.Reasons;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.rank.Violations;
import dev.mutarank.engine.rank.internal.RankedFile;
import dev.mutarank.engine.task.internal.Regression;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where a ranking goes. */
final class RankedOutput {
  private static final int SHOWN = 5;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "Where to write rank,id,score,predicted,reason,suggested.")
  private Path out;

  @Option(
      names = "--report",
      paramLabel = "DIR",
      description = "Also write queue.html here: what labeling from the top is likely to find.")
  private @Nullable Path report;

  @Mixin private LaneOption lane;
  @Mixin CarriedColumns carried;

  void check(Path... sources) {
    Outputs.check(out, sources);
    if (report != null) {
      Outputs.check(QueueReport.file(report), sources);
    }
  }

  /** Ranks what {@code inputs} hands over, keeping only each one's line. */
  void write(Bundle bundle, Ranker ranker, Consumer<Consumer<Features>> inputs, Terminal terminal) {
    if (report != null && !Methods.named(ranker.method()).givesProbabilities()) {
      throw new BadInputException(
          "--report needs scores that are probabilities, which "
              + ranker.method()
              + " does not give; choose another --method");
    }
    Scorer scorer = ranker.load(bundle.featurizer());
    Reasons reasons = bundle.reasons();
    List<Ranked> queue = new ArrayList<>();
    Violations violations = new Violations(bundle.featurizer().layout());
    Map<String, Integer> broken = new HashMap<>();
    inputs.accept(
        features -> {
          Ranked line = reasons.line(features, scorer);
          if (lane.lane.holds(line.unfamiliar())) {
            violations
                .broken(features)
                .forEach(relation -> broken.merge(relation, 1, Integer::sum));
            queue.add(line.because(line.reason().intern()));
          }
        });
    queue.sort(Ranked.ORDER);
    RankedFile file = new RankedFile(queue).withCosts();
    carried.addTo(file);
    file.write(out);
    terminal.queue(queue, SHOWN);
    terminal.print("Wrote %,d ranked inputs to %s", queue.size(), out);
    violations
        .relations()
        .forEach(
            relation ->
                terminal.print("%,d break '%s'", broken.getOrDefault(relation, 0), relation));
    terminal.lanes(lane.lane, queue.stream().filter(Ranked::unfamiliar).count());
    if (report != null && !queue.isEmpty()) {
      String title = String.valueOf(out.getFileName());
      if (bundle.task() instanceof Regression) {
        QueueReport.writeForNumbers(queue, title, report);
      } else {
        QueueReport.write(queue, title, report);
      }
      terminal.print("Wrote %s", QueueReport.file(report));
    }
  }
}
