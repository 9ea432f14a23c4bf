package dev.mutarank.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.app.demo.DemoFiles;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
  /** Otherwise the benchmark would put a difference between the two queues down to learning. */
  @Test
  @Tag("slow")
  void beforeAnyLabelTheLearningReplayPicksWhatTheFrozenOneDoes(@TempDir Path folder)
      throws Exception {
    try (Compute compute = new Compute("auto");
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("broker"), 0)) {
      DemoFiles files =
          DemoFiles.create(folder.resolve("files"), Set.of(), compute, Progress.SILENT);
      try (Bundle bundle = Bundle.open(files.bundle())) {
        Replay replay = Replay.of(bundle, files.truth(), compute);
        List<String> oneRound = ids(replay.offline().subList(0, 200));
        List<Ranked> learning =
            replay.learning(oneRound, broker.address(), folder.resolve("replay"));
        assertThat(ids(learning)).hasSize(30).isEqualTo(ids(replay.frozen(oneRound)));
      }
    }
  }

  private static List<String> ids(List<Ranked> lines) {
    return lines.stream().map(Ranked::id).toList();
  }
}
