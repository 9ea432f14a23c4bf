package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.graph.GraphUpdate;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.AuditSettings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FloodTest extends SampleBundle {
  @Test
  void nearDuplicatesStayBehindOneEvenAfterItsLabel() {
    rig = new Rig(bundle, state, 1, 1000, true, NO_AUDITS);
    rig.send(A);
    flood(5);

    assertThat(rig.queueIds()).containsExactlyInAnyOrder(A, "copy0");
    assertThat(rig.queue()).map(Priority::duplicates).containsExactlyInAnyOrder(0, 4);
    assertThat(rig.view().duplicatesOf("copy0", 10))
        .map(Priority::id)
        .containsExactly("copy1", "copy2", "copy3", "copy4");

    rig.label("copy0", "'skipped':true");
    assertThat(rig.queueIds()).containsExactlyInAnyOrder(A, "copy1");

    rig.label("copy1");
    assertThat(rig.queueIds()).containsExactly(A);
    assertThat(rig.view().duplicatesOf("copy1", 10)).hasSize(3);

    rig.forget("copy1");
    assertThat(rig.queueIds()).containsExactlyInAnyOrder(A, "copy2");
  }

  @Test
  void aFloodPushesNothingOutOfAFullQueue() {
    rig = new Rig(bundle, state, 1, 121, true, NO_AUDITS);
    sendUnlabeled();
    flood(20);

    assertThat(rig.queueIds()).hasSize(121).contains("copy0");
  }

  @Test
  void itCanBeTurnedOff() {
    rig = new Rig(bundle, state, 1, 1000, false, NO_AUDITS);
    flood(5);

    assertThat(rig.queue()).hasSize(5);
  }

  @Test
  void auditItemsAreNeverCollapsed() {
    rig = new Rig(bundle, state, 1, 1000, true, new AuditSettings(1, 1, Rig.DAY));
    flood(5);

    assertThat(rig.queue()).hasSize(5).allMatch(Priority::audit);
  }

  private void flood(int copies) {
    for (int copy = 0; copy < copies; copy++) {
      rig.update(new GraphUpdate.PutNode("copy" + copy, Map.of("f0", 1 + copy * 1e-5f)).json());
      rig.send("copy" + copy);
    }
    rig.work();
  }
}
