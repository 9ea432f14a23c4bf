package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.internal.StoredInput;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RescoringTest extends SampleRows {
  private static final int PENDING = 6_000;

  @Test
  void aNewRankerGoesOnFromTheLastAndStillReachesEveryInput() {
    start(1);
    send(0, row(400));
    rig.work();
    StoredInput input = AvroCodec.STORED_INPUT.decode(rig.store("features").get("0"));
    AvroStore<StoredInput> features =
        new AvroStore<>(rig.store("features"), AvroCodec.STORED_INPUT);
    for (int i = 0; i < PENDING; i++) {
      input.getScored().getFeatures().setId(String.valueOf(i));
      features.put(String.valueOf(i), input);
    }
    Rescoring walk = new Rescoring(features, new AvroStore<>(rig.store("cursors"), AvroCodec.WALK));

    assertThat(visited(walk, "a", "b", "c")).as("one slice each").hasSize(PENDING);
    assertThat(visited(walk, "d", "e", "e", "e", "e", "e")).hasSize(PENDING);
    assertThat(visited(walk, "f")).hasSizeLessThan(PENDING);
    assertThat(visited(walk, "g", "g", "g", "g")).as("from the middle").hasSize(PENDING);
    assertThat(visited(walk, "g")).isEmpty();
  }

  private static Set<String> visited(Rescoring walk, String... rankers) {
    Set<String> ids = new HashSet<>();
    Stream.of(rankers)
        .forEach(
            ranker ->
                walk.step(ranker, stored -> ids.add(stored.getScored().getFeatures().getId())));
    return ids;
  }
}
