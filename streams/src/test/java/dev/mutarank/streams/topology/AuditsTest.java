package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.graph.GraphUpdate;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.quality.Quality;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AuditsTest extends SampleBundle {
  @Test
  void auditItemsOutlastAFullQueueAndItsAgeLimit() {
    rig = new Rig(bundle, state, 1, 5, true, new AuditSettings(0.5, 0.5, Rig.DAY));
    sendUnlabeled();
    List<String> drawn = rig.read(Topic.AUDITS).stream().map(record -> record.key()).toList();
    rig.pass(Rig.DAY.plusSeconds(1));

    assertThat(drawn).hasSizeBetween(15, 45);
    assertThat(rig.queueIds()).containsExactlyInAnyOrderElementsOf(drawn);
  }

  @Test
  void aCensusGivesEachModelVersionsTrueAccuracy() {
    rig = new Rig(bundle, state, 1, 1000, true, new AuditSettings(100, 1, Rig.DAY));
    for (int node = SampleGraph.LABELED; node < SampleGraph.NODES; node++) {
      rig.write(
          Topic.INPUTS,
          SampleGraph.id(node),
          ("{\"modelVersion\":" + node % 2 + "}").getBytes(UTF_8));
    }
    rig.work();
    rig.pass(Duration.ofSeconds(1));
    List<Priority> queue = rig.queue();
    assertThat(rig.quality().windows())
        .map(Quality::status)
        .containsExactly("too few labels", "too few labels");

    // Version 0 is right throughout. Version 1 is too, until every label is corrected.
    queue.forEach(item -> rig.label(item.id(), "'label':'" + item.predicted() + "'"));
    queue.stream()
        .filter(item -> item.modelVersion().equals("1"))
        .forEach(item -> rig.label(item.id(), "'label':'wasp'"));

    List<Quality> windows = rig.quality().windows();
    assertThat(windows).map(Quality::modelVersion).containsExactly("0", "1");
    assertThat(windows).map(window -> window.accuracy().value()).containsExactly(1.0, 0.0);
    assertThat(windows).map(Quality::inputs).containsOnly(60L);
    assertThat(windows.get(0).labelFreeAccuracy())
        .isCloseTo(
            1
                - queue.stream()
                    .filter(item -> item.modelVersion().equals("0"))
                    .mapToDouble(Priority::score)
                    .average()
                    .orElseThrow(),
            within(1e-5));
  }

  @Test
  void scoringAnInputAgainDoesNotCountItAgain() {
    rig = new Rig(bundle, state, 1, 1000, true, NO_AUDITS);
    rig.send(A);
    rig.work();
    rig.update(new GraphUpdate.PutNode(A, Map.of()).json());
    rig.pass(Duration.ofSeconds(1));
    rig.work();
    rig.pass(Duration.ofSeconds(1));

    assertThat(rig.read(Topic.FEATURES)).hasSize(2);
    assertThat(rig.quality().totals()).singleElement().extracting(Quality::inputs).isEqualTo(1L);
  }
}
