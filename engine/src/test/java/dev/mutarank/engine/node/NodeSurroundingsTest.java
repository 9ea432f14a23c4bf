package dev.mutarank.engine.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.fixtures.RandomUpdates;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.GraphUpdate;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeSurroundingsTest {
  @TempDir Path folder;

  @Test
  void anUpdateChangesOnlyTheNodesThatItIsSaidToAndAsAFreshRunWould() {
    try (Bundle bundle = Bundle.open(SampleGraph.write(folder).prepare(0));
        Compute compute = new Compute("cpu")) {
      Kind<?> live = bundle.kind(compute);
      Surroundings surroundings = bundle.surroundings();
      List<GraphUpdate> updates = RandomUpdates.of(3, 40);
      Map<String, float[]> before =
          values(bundle.features(live, live.unlabeled(), Progress.SILENT));
      int spared = 0;
      for (int offset = 0; offset < updates.size(); offset++) {
        List<Surroundings.Logged> change =
            List.of(new Surroundings.Logged(offset, updates.get(offset).json()));
        live.follow(change);
        surroundings.follow(change);
        Map<String, float[]> after =
            values(bundle.features(live, live.unlabeled(), Progress.SILENT));
        for (String id : after.keySet()) {
          if (surroundings.changedAt(id) < offset) {
            assertThat(after.get(id)).containsExactly(before.get(id), within(1e-4f));
            spared++;
          }
        }
        before = after;
      }

      GraphFiles.write(RandomUpdates.applied(updates), folder.resolve("final"));
      Map<String, float[]> fresh =
          values(
              bundle.features(
                  new Selection(
                      Optional.of(folder.resolve("final")), GraphFiles.AS_THEY_ARE, id -> true),
                  compute,
                  Progress.SILENT));
      assertThat(spared).isGreaterThan(40 * 40);
      assertThat(before).containsOnlyKeys(fresh.keySet());
      before.forEach(
          (id, values) -> assertThat(values).containsExactly(fresh.get(id), within(1e-4f)));
    }
  }

  private static Map<String, float[]> values(List<Features> features) {
    return features.stream().collect(Collectors.toMap(Features::id, Features::values));
  }
}
