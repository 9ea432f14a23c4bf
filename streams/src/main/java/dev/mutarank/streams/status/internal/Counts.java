package dev.mutarank.streams.status.internal;

import dev.mutarank.streams.internal.DeadLetterHeaders;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.status.internal.Status.Count;
import dev.mutarank.streams.status.internal.Status.DeadLetterCounts;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;

/** Counts pending inputs, labels and dead letters, as far as that is quick. */
record Counts(Peek peek, long now) {
  /** A second's reading each. A label's record holds its input's features. */
  private static final int MOST_PENDING_READ = 200_000;

  private static final int MOST_LABELS_READ = 50_000;
  private static final int MOST_DEAD_LETTERS_READ = 20_000;

  Count pending() {
    return keysIn(Topic.PRIORITY, MOST_PENDING_READ);
  }

  Count labels() {
    return keysIn(Topic.FEEDBACK, MOST_LABELS_READ);
  }

  private Count keysIn(Topic compacted, int mostRead) {
    long span = peek.span(compacted);
    if (span > mostRead) {
      return new Count(span, false);
    }
    Set<String> keys = new HashSet<>();
    peek.readLast(
        compacted,
        Long.MAX_VALUE,
        record -> {
          if (record.value() == null) {
            keys.remove(record.key());
          } else {
            keys.add(record.key());
          }
        });
    return new Count(keys.size(), true);
  }

  DeadLetterCounts deadLetters() {
    Map<TopicPartition, Long> day =
        peek.since(Topic.DEAD_LETTERS, now - Duration.ofDays(1).toMillis());
    Map<TopicPartition, Long> from = new HashMap<>(day);
    peek.ends(day.keySet())
        .forEach((one, end) -> from.merge(one, end - MOST_DEAD_LETTERS_READ, Math::max));
    Map<String, Long> byCause = new TreeMap<>();
    AtomicLong lastHour = new AtomicLong();
    peek.read(
        from,
        record -> {
          byCause.merge(DeadLetterHeaders.of(record.headers()).cause(), 1L, Long::sum);
          lastHour.addAndGet(now - record.timestamp() < Duration.ofHours(1).toMillis() ? 1 : 0);
          return true;
        });
    return new DeadLetterCounts(byCause, lastHour.get(), from.equals(day));
  }
}
