package dev.mutarank.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class FaultsTest {
  @Test
  void aReplaySendsVerdictsAgainButNoJunk() {
    List<ConsumerRecord<String, byte[]>> seen =
        Stream.of("1", Faults.JUNK_KEY, "2")
            .map(key -> new ConsumerRecord<>("verdicts", 0, 0, key, new byte[0]))
            .toList();
    assertThat(Faults.toReplay(seen))
        .extracting(ConsumerRecord::key)
        .containsExactlyInAnyOrder("1", "2");
  }
}
