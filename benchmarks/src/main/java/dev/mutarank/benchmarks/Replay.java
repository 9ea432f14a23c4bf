package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.Feed;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.queue.QueueView;
import dev.mutarank.streams.ranker.RankerTopic;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Inputs arrive in rounds through a real broker, and after each a simulated labeler labels the head
 * of the queue. Duplicates keep their own places, and the trainer may promote every second.
 */
record Replay(
    Bundle bundle, List<Input> arrivals, Map<String, String> truth, int rounds, int labelsEach) {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration PROMOTE_EVERY = Duration.ofSeconds(1);

  /** The inputs that got a label, and the queue that is left at the end. */
  record Result(List<Priority> labeled, List<Priority> left) {}

  /** The state folder's name also names the topics, so each replay needs a new one. */
  Result play(String servers, Path state) throws InterruptedException {
    String name = state.getFileName().toString();
    Deployment deployment = new Deployment(servers, name, Map.of());
    PipelineSettings settings =
        new PipelineSettings(
            EnumSet.of(Role.TOPOLOGY, Role.WORKER, Role.TRAINER),
            "cpu",
            Optional.empty(),
            PROMOTE_EVERY,
            QueueSettings.DEFAULTS.with(false, AuditSettings.DEFAULTS));
    List<Priority> labeled = new ArrayList<>();
    QueueView queue = new QueueView();
    try (Pipeline pipeline =
            Pipeline.start(
                deployment,
                bundle,
                settings,
                new Instance(name, state),
                new SimpleMeterRegistry(),
                Progress.SILENT);
        RankerTopic rankers = new RankerTopic(deployment, bundle.id());
        TopicReader priority = new TopicReader(deployment, Topic.PRIORITY)) {
      for (int round = 0; round < rounds; round++) {
        send(
            deployment,
            arrivals.subList(
                arrivals.size() * round / rounds, arrivals.size() * (round + 1) / rounds),
            List.of());
        awaitReranked(priority, queue, rankers);
        List<Priority> head = queue.top(labelsEach);
        labeled.addAll(head);
        send(
            deployment,
            List.of(),
            head.stream()
                .map(item -> new LabelRecord(item.id(), truth.get(item.id()), false, "replay", 0L))
                .toList());
        if (!rankers.learn(PATIENCE) || pipeline.failure().isDone()) {
          throw new IllegalStateException("the trainer stalled");
        }
      }
      awaitReranked(priority, queue, rankers);
    }
    return new Result(labeled, queue.top(Integer.MAX_VALUE));
  }

  boolean isMistake(Priority item) {
    return !item.predicted().equals(truth.get(item.id()));
  }

  private static void send(Deployment deployment, List<Input> inputs, List<LabelRecord> labels)
      throws InterruptedException {
    Feed.send(deployment, inputs, labels, Progress.SILENT);
    try (Backlog backlog = new Backlog(deployment)) {
      if (!backlog.awaitDrained(PATIENCE)) {
        throw new IllegalStateException("the pipeline stalled");
      }
    }
  }

  private static void awaitReranked(TopicReader priority, QueueView queue, RankerTopic rankers) {
    int version = rankers.pointer().getVersion();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    priority.catchUp(queue);
    while (queue.isMixed() || queue.top(1).get(0).ranker() < version) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("the queue was not re-ranked");
      }
      priority.poll(queue);
    }
  }
}
