package dev.mutarank.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.slices.internal.SliceCatalog;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.ForgetRecord;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.Receipt;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.graph.GraphWatch;
import dev.mutarank.streams.internal.BundleNotes;
import dev.mutarank.streams.internal.Findings;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.internal.SampleView;
import dev.mutarank.streams.internal.SliceScout;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.internal.RecordSizes;
import dev.mutarank.streams.quality.QualityReport;
import dev.mutarank.streams.quality.QualityView;
import dev.mutarank.streams.queue.QueueView;
import dev.mutarank.streams.ranker.ActiveRanker;
import dev.mutarank.streams.worker.Runners;
import dev.mutarank.streams.worker.TaskRunner;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.test.TestRecord;

/**
 * The topology under a test driver, for a bundle of any kind, with a real worker that runs only
 * when asked.
 */
final class Rig implements AutoCloseable {
  static final Deployment DEPLOYMENT = new Deployment("127.0.0.1:1", "test", Map.of());
  private static final Instant SENT_AT = Instant.parse("2020-01-01T00:00:00Z");
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  static final Duration DAY = Duration.ofDays(1);

  final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
  final AtomicLong tasksReadUpTo = new AtomicLong();
  final List<String> priorityKeys = new ArrayList<>();

  private final Bundle bundle;
  private final Compute compute = new Compute("cpu");
  private final TaskRunner worker;
  private final TopologyTestDriver driver;
  private final QueueView queue = new QueueView();
  private Instant now;

  private final GraphWatch graph;
  private final QualityView quality = new QualityView();
  private final SampleView sample = new SampleView();
  private SliceCatalog catalog;
  private final Path state;
  private final Limits limits;

  Rig(Bundle bundle, Path state, int shards, int maxPending) {
    this(bundle, state, shards, maxPending, true, SampleBundle.NO_AUDITS);
  }

  Rig(
      Bundle bundle,
      Path state,
      int shards,
      int maxPending,
      boolean collapse,
      AuditSettings audits) {
    this(
        bundle,
        state,
        new Limits(
            shards,
            maxPending,
            DAY,
            DAY,
            DAY.multipliedBy(2),
            Duration.ofSeconds(30),
            3,
            collapse,
            audits,
            RecordSizes.USUAL,
            true,
            true),
        START);
  }

  /** On topics that were made for the release. */
  static Rig withoutDesk(Bundle bundle, Path state) {
    return new Rig(
        bundle, state, new Limits(1, 1000, DAY, DAY, DAY, Duration.ofSeconds(30), 3), START);
  }

  private Rig(Bundle bundle, Path state, Limits limits, Instant now) {
    this.bundle = bundle;
    this.state = state;
    this.limits = limits;
    this.now = now;
    graph = new GraphWatch(bundle.surroundings());
    worker = new TaskRunner(bundle.id(), bundle.kind(compute));

    RankingTopology topology =
        new RankingTopology(
            DEPLOYMENT,
            bundle,
            new ActiveRanker(bundle, metrics),
            limits,
            tasksReadUpTo::get,
            metrics,
            graph);
    Properties config = topology.config(new Instance("test", state));
    // Transactions make the driver flush RocksDB after every record. The broker tests cover them.
    config.remove(StreamsConfig.PROCESSING_GUARANTEE_CONFIG);
    driver = new TopologyTestDriver(topology.build(), config, now);
  }

  /**
   * Stops this rig, and starts another on a copy of its stores, since the driver deletes its own.
   */
  Rig restartedWith(Bundle next) {
    Path copy = state.resolve("restarted");
    driver
        .getAllStateStores()
        .values()
        .forEach(org.apache.kafka.streams.processor.StateStore::close);
    try (Stream<Path> files = Files.walk(state)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(state.relativize(file)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    close();
    return new Rig(next, copy, limits, now);
  }

  void rewriteStore(String name, UnaryOperator<byte[]> change) {
    List<KeyValue<String, byte[]>> records = new ArrayList<>();
    try (KeyValueIterator<String, byte[]> all = store(name).all()) {
      all.forEachRemaining(records::add);
    }
    records.forEach(record -> store(name).put(record.key, change.apply(record.value)));
    // A tick commits them.
    pass(Duration.ofMillis(50));
  }

  /** What the labels since the last call teach the trainer. */
  List<Features> lessons() {
    return read(Topic.FEEDBACK).stream()
        .flatMap(record -> LiveRecords.lessonIn(record.headers()).stream())
        .map(lesson -> LiveRecords.toFeatures(lesson.getFeatures(), lesson.getVector()))
        .toList();
  }

  void write(Topic topic, String key, byte[] value) {
    write(topic, key, value, new RecordHeaders());
  }

  void write(Topic topic, String key, byte[] value, Headers headers) {
    driver
        .createInputTopic(
            DEPLOYMENT.topic(topic), new StringSerializer(), new ByteArraySerializer())
        .pipeInput(new TestRecord<>(key, value, headers, SENT_AT));
  }

  /** Writes a record as its producer did at that time. */
  void writeAt(long time, Topic topic, String key, byte[] value) {
    driver
        .createInputTopic(
            DEPLOYMENT.topic(topic), new StringSerializer(), new ByteArraySerializer())
        .pipeInput(key, value, time);
  }

  long now() {
    return now.toEpochMilli();
  }

  /** Sends inputs that have no content of their own, such as nodes. */
  void send(String... ids) {
    for (String id : ids) {
      write(Topic.INPUTS, null, ("{\"id\":\"" + id + "\"}").getBytes(UTF_8));
    }
  }

  /** Sends an input with its content, such as a row. */
  void send(String id, JsonNode content) {
    write(Topic.INPUTS, id, content.toString().getBytes(UTF_8));
  }

  /** Labels an input with the bundle's first class. */
  void label(String id) {
    label(id, "'label':'" + bundle.featurizer().layout().classes().get(0) + "'");
  }

  void label(String id, String fields) {
    write(Topic.LABELS, id, ("{" + fields.replace('\'', '"') + "}").getBytes(UTF_8));
  }

  /** Sends a graph update, and hands what the log gains to the topology and the worker. */
  void update(String json) {
    write(Topic.GRAPH, null, json.getBytes(UTF_8));
    followGraph();
  }

  /** Hands what the graph log has gained to the topology and the worker. */
  void followGraph() {
    for (TestRecord<String, byte[]> record : read(Topic.GRAPH_LOG)) {
      long offset = graph.offset();
      List<Surroundings.Logged> change =
          List.of(new Surroundings.Logged(offset, new String(record.value(), UTF_8)));
      worker.follow(change, offset + 1);
      graph.follow(change, offset + 1);
    }
  }

  Receipt forget(String id) {
    write(Topic.EVENTS, id, AvroCodec.FORGET.encode(new ForgetRecord(id, "request")));
    return AvroCodec.RECEIPT.decode(read(Topic.RECEIPTS).get(0).value());
  }

  QualityReport quality() {
    read(Topic.AUDITS).forEach(record -> quality.onAudit(record.key(), record.value()));
    read(Topic.TALLIES)
        .forEach(record -> quality.onTally(record.key(), record.value(), record.headers()));
    quality.onRanker(BundleNotes.taskKey(bundle.id()), BundleNotes.encode(bundle.task()));
    for (TestRecord<String, byte[]> record : read(Topic.OBSERVATIONS)) {
      quality.onObservation(record.key(), record.value());
      sample.read(record.key(), record.value());
    }
    return quality.report();
  }

  /** Once a tick has published the counts. */
  Findings findings() {
    pass(Duration.ofMillis(50));
    quality();
    return quality.findings();
  }

  /** Does what the trainer does when inputs pause. */
  void searchSlices() {
    findings();
    catalog =
        SliceScout.searched(
            catalog == null ? SliceCatalog.empty(bundle.traits()) : catalog, sample, bundle.id());
    write(Topic.RANKERS, BundleNotes.slicesKey(bundle.id()), Json.bytes(catalog));
    quality.onRanker(BundleNotes.slicesKey(bundle.id()), Json.bytes(catalog));
    pass(Duration.ofSeconds(1));
  }

  QueueView view() {
    queue();
    return queue;
  }

  /** Sends a claim, and returns its answer. */
  Grant.Result claim(String id, String labeler, int seconds) {
    write(
        Topic.CLAIMS,
        id,
        ("{\"labeler\":\"" + labeler + "\",\"leaseSeconds\":" + seconds + "}").getBytes(UTF_8));
    return Grant.decode(read(Topic.GRANTS).get(0).value()).result();
  }

  /** The feedback since the last call. */
  List<Feedback> feedback() {
    return read(Topic.FEEDBACK).stream()
        .map(record -> AvroCodec.FEEDBACK.decode(record.value()))
        .toList();
  }

  void answer(Verdict verdict) {
    VerdictRecord record = verdict.record();

    write(Topic.VERDICTS, record.getId(), AvroCodec.VERDICT.encode(record), verdict.headers());
  }

  /** Delivers a verdict that has no header. */
  void answer(VerdictRecord verdict) {
    write(Topic.VERDICTS, verdict.getId(), AvroCodec.VERDICT.encode(verdict));
  }

  void publish(int version, Ranker ranker) {
    write(
        Topic.RANKERS,
        bundle.id() + "/" + version,
        AvroCodec.RANKER.encode(Wire.toRecord(ranker, bundle.id(), version, 0, "")));
    write(
        Topic.RANKERS,
        bundle.id() + "/active",
        AvroCodec.POINTER.encode(new RankerPointer(version, false)));
    pass(Duration.ofMillis(50));
  }

  /** The tasks since the last call. */
  List<TaskRecord> tasks() {
    return read(Topic.TASKS).stream().map(record -> AvroCodec.TASK.decode(record.value())).toList();
  }

  /** Runs the new tasks, without delivering their verdicts. */
  List<Verdict> verdicts() {
    return run(tasks());
  }

  List<Verdict> run(List<TaskRecord> tasks) {
    return Runners.judge(worker, tasks);
  }

  void work() {
    verdicts().forEach(this::answer);
  }

  void pass(Duration time) {
    now = now.plus(time);
    driver.advanceWallClockTime(time);
  }

  /** Lets a deadline go by after the workers have read every task. */
  void passDeadline() {
    tasksReadUpTo.set(now.plusSeconds(31).toEpochMilli());
    pass(Duration.ofSeconds(31));
  }

  List<Priority> queue() {
    for (TestRecord<String, byte[]> record : read(Topic.PRIORITY)) {
      priorityKeys.add(record.key());
      queue.record(record.key(), record.value());
    }
    read(Topic.SETTLED).forEach(record -> queue.settle(record.key(), record.value()));
    return queue.top(Integer.MAX_VALUE);
  }

  List<String> queueIds() {
    return queue().stream().map(Priority::id).toList();
  }

  List<TestRecord<String, byte[]>> read(Topic topic) {
    return driver
        .createOutputTopic(
            DEPLOYMENT.topic(topic), new StringDeserializer(), new ByteArrayDeserializer())
        .readRecordsToList();
  }

  /** How many unread records each topic and changelog has, of those that have any. */
  Map<String, Integer> written() {
    Map<String, Integer> counts = new HashMap<>();
    for (String topic : driver.producedTopicNames()) {
      counts.put(
          topic.substring("test.".length()),
          (int)
              driver
                  .createOutputTopic(
                      topic, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                  .getQueueSize());
    }
    counts.values().removeIf(count -> count == 0);
    return counts;
  }

  KeyValueStore<String, byte[]> store(String name) {
    return driver.getKeyValueStore(name);
  }

  long stored(String store) {
    long count = 0;
    try (KeyValueIterator<Object, Object> all = driver.getKeyValueStore(store).all()) {
      for (; all.hasNext(); all.next()) {
        count++;
      }
    }
    return count;
  }

  static String header(TestRecord<String, byte[]> record, String name) {
    return new String(record.headers().lastHeader("mutarank." + name).value(), UTF_8);
  }

  @Override
  public void close() {
    driver.close();
    compute.close();
  }
}
