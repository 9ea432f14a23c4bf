package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Violations;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The topology's meters. Those that alerts watch start at zero, so that their first rise shows. */
final class Meters {
  private static final Duration[] BUCKETS =
      LongStream.of(50, 100, 250, 500, 1_000, 2_500, 5_000, 15_000, 60_000, 300_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry metrics;
  private final Map<String, Counter> events = new HashMap<>();
  private final io.micrometer.core.instrument.Timer mutants;
  private final io.micrometer.core.instrument.Timer queued;
  private final AtomicLong waiting = new AtomicLong();
  private final Violations violations;
  private final Gauge backlog;
  private long waitingSoFar;

  Meters(MeterRegistry metrics, int partition, Layout layout) {
    violations = new Violations(layout);
    this.metrics = metrics;
    violations.relations().forEach(this::violationsOf);
    mutants = stage("mutants");
    queued = stage("queued");
    Stream.of("admitted", "scored", "labeled").forEach(this::counter);
    Arrays.stream(DeadLetterCause.values())
        .forEach(cause -> metrics.counter("mutarank.dead.letters", "cause", cause.tag()));
    backlog =
        Gauge.builder("mutarank.join.backlog", waiting, AtomicLong::get)
            .tag("partition", String.valueOf(partition))
            .register(metrics);
  }

  void count(String event) {
    counter(event).increment();
  }

  /** Records how long a scored input waited; {@code fresh} means that it is its first score. */
  void time(InputEntry entry, boolean fresh, long now) {
    mutants.record(now - entry.getChangedAt(), TimeUnit.MILLISECONDS);
    if (fresh) {
      queued.record(now - entry.getAdmittedAt(), TimeUnit.MILLISECONDS);
    }
  }

  void countViolations(Features features) {
    violations.broken(features).forEach(relation -> violationsOf(relation).increment());
  }

  /** Counts an entry that the sweep visits towards the gauge of waiting inputs. */
  void countIfWaiting(InputEntry entry) {
    waitingSoFar += entry.getState() == InputState.WAITING ? 1 : 0;
  }

  void endWalk() {
    waiting.set(waitingSoFar);
    waitingSoFar = 0;
  }

  /** Removes the partition's gauge, since the partition has moved elsewhere. */
  void close() {
    metrics.remove(backlog);
  }

  private Counter violationsOf(String relation) {
    return metrics.counter("mutarank.relation.violations", "relation", relation);
  }

  private Counter counter(String event) {
    return events.computeIfAbsent(event, key -> metrics.counter("mutarank.inputs", "event", key));
  }

  private io.micrometer.core.instrument.Timer stage(String name) {
    return io.micrometer.core.instrument.Timer.builder("mutarank.stage")
        .tag("stage", name)
        .serviceLevelObjectives(BUCKETS)
        .register(metrics);
  }
}
