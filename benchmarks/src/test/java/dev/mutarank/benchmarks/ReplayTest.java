package dev.mutarank.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.schemas.Priority;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
  /** Otherwise the benchmark would put a difference between the two queues down to learning. */
  @Test
  @Tag("slow")
  void beforeAnyLabelTheReplayPicksWhatTheFrozenRankerDoes(@TempDir Path folder) throws Exception {
    try (Compute compute = new Compute("cpu");
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("broker"), 0)) {
      Workload workload = Workload.sample(folder);
      try (Bundle bundle = Bundle.open(workload.bundle())) {
        List<Input> inputs = IntStream.range(0, 200).mapToObj(workload.inputs()).toList();
        List<Ranked> frozen =
            bundle
                .ranker()
                .rank(
                    bundle.features(bundle.kind(compute), inputs, Progress.SILENT),
                    bundle.featurizer());
        Map<String, String> truth =
            frozen.stream().collect(Collectors.toMap(Ranked::id, Ranked::predicted));

        Replay.Result result =
            new Replay(bundle, inputs, truth, 1, 30)
                .play(broker.address(), folder.resolve("replay"));

        assertThat(result.labeled())
            .map(Priority::id)
            .isEqualTo(frozen.stream().limit(30).map(Ranked::id).toList());
        assertThat(result.left()).hasSize(170);
      }
    }
  }
}
