package dev.mutarank.streams.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.MockTopic;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DeskTest {
  @Test
  void aClaimThatTimesOutIsFollowedByItsRelease() {
    MockTopic claims = new MockTopic(Topic.CLAIMS);
    QueueView queue = new QueueView();
    queue.record(
        "a",
        new Priority(1, "a", 0.5f, "no", "why", "", 1, 0, "", 0, "", "", false, 0, 0).encode());

    try (Desk desk =
        new Desk(
            queue,
            new MockTopic(Topic.GRANTS).reader(),
            claims.writer(),
            Topic.DESK,
            Duration.ofSeconds(1))) {
      assertThatThrownBy(() -> desk.claimNext(new Envelopes.ClaimOrder("team-a", 1, 600)))
          .isInstanceOf(KafkaUnavailableException.class)
          .hasMessageContaining("no item was leased");
    }

    assertThat(claims.stored)
        .map(record -> Envelopes.claim(null, record.value()))
        .map(
            ClaimRecord::getId,
            ClaimRecord::getLabeler,
            ClaimRecord::getLeaseSeconds,
            ClaimRecord::getRenew)
        .containsExactly(tuple("a", "team-a", 600, false), tuple("a", "team-a", 0, true));
  }
}
