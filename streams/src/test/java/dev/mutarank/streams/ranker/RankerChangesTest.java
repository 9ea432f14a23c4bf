package dev.mutarank.streams.ranker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RankerChangesTest {
  private static final long START = 100;

  private final List<String> events = new ArrayList<>();
  private final List<String> messages = new ArrayList<>();
  private final RankerChanges changes =
      new RankerChanges(
          START,
          (event, message, details) -> {
            events.add(event.word() + " " + details.get("ranker"));
            messages.add(message);
          });

  @Test
  void namesEachChangeOnce() {
    see(1, false, START, 0);
    see(1, false, START, 0);
    see(2, false, START, 50);
    see(3, true, START, 0);
    see(2, true, START, 50);
    see(2, false, START, 50);
    see(3, true, START, 0);
    assertThat(events)
        .containsExactly(
            "ranker.active 1",
            "ranker.promoted 2",
            "ranker.published 3",
            "ranker.rolled-back 2",
            "ranker.unpinned 2",
            "ranker.pinned 3");
    assertThat(messages.get(3))
        .isEqualTo("Ranker version 2 (m) is in use in place of version 3, and is pinned: why");
  }

  @Test
  void aVersionFromBeforeTheStartIsNotNew() {
    see(1, true, START - 2, 0);
    see(2, true, START - 1, 50);
    assertThat(events).containsExactly("ranker.active 1", "ranker.pinned 2");
  }

  private void see(int version, boolean pinned, long made, long fittedUpTo) {
    changes.see(
        new RankerPointer(version, pinned),
        () ->
            new RankerRecord(
                "b", version, made, "m", List.of(), 0, ByteBuffer.allocate(0), fittedUpTo, "why"));
  }
}
