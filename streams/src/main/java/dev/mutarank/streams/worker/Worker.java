package dev.mutarank.streams.worker;

import dev.mutarank.engine.kind.ModelUnavailableException;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.streams.graph.GraphLog;
import dev.mutarank.streams.internal.ErasedIds;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import dev.mutarank.streams.log.internal.LogEvent;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A member of the workers' consumer group. It commits a task only after the brokers have its
 * verdict, so a crash repeats work and never loses it. Not thread-safe.
 */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final int BATCH_SIZE = 1024;

  /** With cold caches a full batch can take seconds, so a few verdicts go ahead of the first. */
  private static final int FIRST_BATCH = 16;

  /** A megabyte of long texts takes about half a minute, and the group waits five for a poll. */
  private static final int BATCH_DATA = 1 << 20;

  private static final Duration IDLE_POLL = Duration.ofSeconds(1);
  private static final int IDLE_FETCH_MS = 5_000;
  private static final Duration LINGER = Duration.ofMillis(10);
  private static final Duration REST_WHILE_STALLED = Duration.ofSeconds(1);
  private static final Duration WARN_EVERY = Duration.ofMinutes(1);

  private final TaskRunner runner;
  private final Consumer<String, byte[]> consumer;
  private final TopicWriter writer;
  private final GraphLog graph;
  private final ErasedIds erased;
  private final DistributionSummary batchSizes;
  private final Timer batchTimes;
  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();

  /**
   * Per partition, the first offset whose verdict the brokers lack. A batch that outlasts the
   * group's patience is not run twice.
   */
  private final Map<TopicPartition, Long> answered = new HashMap<>();

  private volatile boolean stalled;
  private boolean warm;
  private long warnedAt;

  /** What a batch has read of one partition. */
  private record Offsets(long first, long last) {}

  /** The worker's connections. */
  record Clients(
      TopicWriter writer, GraphLog graph, ErasedIds erased, Consumer<String, byte[]> tasks) {}

  /**
   * {@code instance} names this worker across restarts, so that it gets its partitions back at
   * once.
   */
  public Worker(Deployment deployment, String instance, TaskRunner runner, MeterRegistry metrics) {
    this(
        new Clients(
            new TopicWriter(deployment),
            new GraphLog(deployment),
            new ErasedIds(TopicReader.following(deployment, Topic.RECEIPTS)),
            joinGroup(deployment, instance)),
        runner,
        metrics);
  }

  Worker(Clients clients, TaskRunner runner, MeterRegistry metrics) {
    writer = clients.writer();
    graph = clients.graph();
    erased = clients.erased();
    consumer = clients.tasks();
    this.runner = runner;
    batchSizes = metrics.summary("mutarank.worker.batch.size");
    batchTimes = metrics.timer("mutarank.worker.batch");
  }

  private static Consumer<String, byte[]> joinGroup(Deployment deployment, String instance) {
    Consumer<String, byte[]> consumer =
        deployment.consumer(
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                deployment.workerGroup(),
                ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
                instance,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                BATCH_SIZE,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                IDLE_FETCH_MS,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                BATCH_DATA));
    consumer.subscribe(List.of(deployment.topic(Topic.TASKS)));
    return consumer;
  }

  /** Gathers one batch, runs it on the graph as it is now, and commits. */
  public void step() {
    Map<TopicPartition, Offsets> batch = new HashMap<>();
    List<TaskRecord> tasks = gather(batch);
    try {
      if (!tasks.isEmpty()) {
        graph.catchUp(runner);
        batchSizes.record(tasks.size());
        batchTimes.record(() -> judge(erased.notErased(tasks)));
        writer.flush();
      }
      batch.forEach(
          (partition, offsets) -> answered.merge(partition, offsets.last() + 1, Math::max));
      if (stalled) {
        LogEvent.STALL_ENDED.log("Scoring goes on again", Map.of("stall", "worker"));
      }
      stalled = false;
      commit();
    } catch (KafkaUnavailableException | ModelUnavailableException e) {
      if (!stalled || System.currentTimeMillis() - warnedAt > WARN_EVERY.toMillis()) {
        warnedAt = System.currentTimeMillis();
        LogEvent.STALL_BEGAN.log(
            "Scoring has stalled; the inputs are kept and tried again: " + e.getMessage(),
            Map.of("stall", "worker"));
      }
      stalled = true;
      batch.keySet().retainAll(consumer.assignment());
      batch.forEach((partition, offsets) -> consumer.seek(partition, offsets.first()));
      LockSupport.parkNanos(REST_WHILE_STALLED.toNanos());
    }
  }

  /**
   * Whether its last batch could not be scored, for a fault of the model's server or the brokers.
   * Any thread may ask.
   */
  public boolean isStalled() {
    return stalled;
  }

  private void judge(List<TaskRecord> tasks) {
    int first = warm ? tasks.size() : Math.min(FIRST_BATCH, tasks.size());
    runner.judge(tasks.subList(0, first)).forEach(this::write);
    warm = true;
    if (first < tasks.size()) {
      runner.judge(tasks.subList(first, tasks.size())).forEach(this::write);
    }
  }

  private void write(Verdict verdict) {
    VerdictRecord record = verdict.record();

    writer.write(
        Topic.VERDICTS, record.getId(), AvroCodec.VERDICT.encode(record), verdict.headers());
  }

  private List<TaskRecord> gather(Map<TopicPartition, Offsets> batch) {
    List<TaskRecord> tasks = new ArrayList<>();
    read(consumer.poll(IDLE_POLL), tasks, batch);
    long deadline = System.nanoTime() + LINGER.toNanos();
    while (!tasks.isEmpty()
        && tasks.size() < BATCH_SIZE
        && dataIn(tasks) < BATCH_DATA
        && System.nanoTime() < deadline) {
      Duration left = Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
      read(consumer.poll(left), tasks, batch);
    }
    return tasks;
  }

  private static long dataIn(List<TaskRecord> tasks) {
    return tasks.stream().mapToLong(task -> task.getData().length()).sum();
  }

  private void read(
      ConsumerRecords<String, byte[]> records,
      List<TaskRecord> tasks,
      Map<TopicPartition, Offsets> batch) {
    for (ConsumerRecord<String, byte[]> record : records) {
      TopicPartition partition = new TopicPartition(record.topic(), record.partition());
      if (record.offset() < answered.getOrDefault(partition, 0L)) {
        continue;
      }
      batch.merge(
          partition,
          new Offsets(record.offset(), record.offset()),
          (earlier, later) -> new Offsets(earlier.first(), later.last()));
      try {
        tasks.add(AvroCodec.TASK.decode(record.value()));
      } catch (BadRecordException e) {
        LOG.warn(
            "Skipped {} partition {} offset {}: {}",
            record.topic(),
            record.partition(),
            record.offset(),
            e.getMessage());
      }
    }
  }

  /** Commits positions, not last offsets, so that transaction markers do not show as lag. */
  private void commit() {
    try {
      Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
      for (TopicPartition partition : consumer.assignment()) {
        positions.put(partition, new OffsetAndMetadata(consumer.position(partition)));
      }
      if (!positions.equals(committed)) {
        consumer.commitSync(positions);
        committed = positions;
        answered.clear();
      }
    } catch (CommitFailedException
        | RebalanceInProgressException
        | org.apache.kafka.common.errors.TimeoutException e) {
      LOG.info("Offsets were not committed, so some tasks may run twice: {}", e.getMessage());
    }
  }

  @Override
  public void close() {
    try (writer;
        graph;
        erased) {
      // Each batch is committed, and a last word to the brokers would wait for the fetch.
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
