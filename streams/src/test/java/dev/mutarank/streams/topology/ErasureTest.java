package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.schemas.avro.Receipt;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.kafka.Topic;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErasureTest extends SampleBundle {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void leavesOnlyAMarkerAtAnyPointOfAnInputsLife(int stepsBefore) {
    rig = new Rig(bundle, state, 2, 1000, true, new AuditSettings(1, 1, Rig.DAY));
    List<Runnable> steps =
        new ArrayList<>(
            List.of(
                () -> rig.write(Topic.INPUTS, A, "{\"private\":1}".getBytes(UTF_8)),
                rig::work,
                () -> rig.write(Topic.CLAIMS, A, "{\"labeler\":\"a\"}".getBytes(UTF_8)),
                () -> rig.label(A)));
    steps.add(
        stepsBefore,
        () ->
            assertThat(rig.forget(A))
                .extracting(Receipt::getHadInput, Receipt::getHadLabel, Receipt::getInBundle)
                .containsExactly(stepsBefore > 0, stepsBefore > 3, true));
    steps.forEach(Runnable::run);

    assertThat(rig.queue()).isEmpty();
    assertThat(List.of("payloads", "verdicts", "features", "retired", "labels", "leases", "audits"))
        .allMatch(store -> rig.stored(store) == 0);
    for (Topic topic : List.of(Topic.FEEDBACK, Topic.EXAMPLES, Topic.AUDITS)) {
      assertThat(rig.read(topic)).last().matches(record -> record.value() == null);
    }
    rig.pass(Rig.DAY.plusSeconds(1));
    assertThat(rig.stored("entries")).isZero();
  }
}
