package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import dev.mutarank.streams.ranker.RankerTopic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** Five processes that each serve every model, and the harm done to them while inputs flow. */
final class Faults implements AutoCloseable {
  /**
   * Nine JVMs share the cores, which leaves none for optimizing compilers or second stream threads.
   */
  private static final String JVM = "-Xmx768m -XX:TieredStopAtLevel=1 -XX:ActiveProcessorCount=1";

  private static final int HTTP_PORTS = 22_000;
  private static final Duration DOWN = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int REPLAYED = 1_000;

  static final String JUNK_KEY = "junk";

  /** Two replays put junk on five topics that have dead letters. */
  static final int JUNK_LETTERS = 10;

  private final Map<String, Child> processes = new LinkedHashMap<>();
  private final Cluster cluster;
  private final List<Deployment> models;
  private final Scratch scratch;

  /** Does the harm, mends it, and returns the time from which output is expected again. */
  @FunctionalInterface
  interface Fault {
    long strike() throws IOException, InterruptedException;
  }

  Faults(Cluster cluster, List<Deployment> models, Scratch scratch) {
    this.cluster = cluster;
    this.models = models;
    this.scratch = scratch;
  }

  void start(Path bundle, int maxPending) throws IOException, InterruptedException {
    for (String name : List.of("trainer,api", "topology-1", "topology-2", "worker-1", "worker-2")) {
      Arguments run =
          Arguments.run(bundle, models.stream().map(Deployment::prefix).toList())
              .with("--roles", name.replaceFirst("-\\d", ""))
              .with("--state-dir", scratch.path(name))
              .with("--port", Cluster.freePorts(HTTP_PORTS + 100 * processes.size(), 1)[0])
              .with("--bootstrap-servers", models.get(0).servers())
              .with("--max-pending", maxPending);
      processes.put(name, Child.mutarank(JVM, scratch.path(name + ".log"), run));
    }
    for (Child process : processes.values()) {
      process.await("Serving");
    }
  }

  /** Each fault by name. */
  Map<String, Fault> all(String bundle) {
    Map<String, Fault> all = new LinkedHashMap<>();
    all.put("A worker is killed", () -> killAndRestart("worker-1", false));
    all.put("A worker is paused until its group evicts it", () -> pause("worker-2"));
    all.put("The trainer and API are killed", () -> killAndRestart("trainer,api", false));
    all.put("A corrupt ranker is made active", () -> corruptRanker(bundle));
    all.put("Verdicts are replayed, among junk", this::replay);
    all.put("A broker is killed", this::killBroker);
    all.put("A topology instance is killed", () -> killAndRestart("topology-1", false));
    all.put("Another loses its state folder too", () -> killAndRestart("topology-2", true));
    all.put("Verdicts are replayed into the restored stores", this::replay);
    return all;
  }

  /**
   * Waits until every partition of every queue has scored an input that was admitted after {@code
   * since}; returns the seconds.
   */
  double awaitOutput(long since) throws IOException {
    Set<TopicPartition> heard = new HashSet<>();
    try (Consumer<String, byte[]> reader = models.get(0).consumer(Map.of())) {
      Map<TopicPartition, Long> times =
          models.stream()
              .flatMap(model -> reader.partitionsFor(model.topic(Topic.PRIORITY)).stream())
              .collect(
                  Collectors.toMap(
                      one -> new TopicPartition(one.topic(), one.partition()), one -> since));
      reader.assign(times.keySet());
      Map<TopicPartition, Long> ends = reader.endOffsets(times.keySet());
      reader
          .offsetsForTimes(times)
          .forEach(
              (partition, found) ->
                  reader.seek(
                      partition,
                      found == null
                          ? Objects.requireNonNull(ends.get(partition))
                          : found.offset()));
      while (heard.size() < times.size()) {
        checkAlive();
        if (System.currentTimeMillis() - since > PATIENCE.toMillis()) {
          throw new IllegalStateException(
              "output did not resume, except on the partitions " + heard);
        }
        for (ConsumerRecord<String, byte[]> record : reader.poll(Duration.ofMillis(100))) {
          if (record.value() != null && Priority.decode(record.value()).admittedAt() >= since) {
            heard.add(new TopicPartition(record.topic(), record.partition()));
          }
        }
      }
      return (System.currentTimeMillis() - since) / 1e3;
    }
  }

  /** Lets every restarted process come up, so that faults do not overlap. */
  void awaitServing() throws IOException, InterruptedException {
    cluster.awaitUp();
    for (Child process : processes.values()) {
      process.await("Serving");
    }
  }

  void checkNoModelFailed() throws IOException {
    for (Child process : processes.values()) {
      process.checkNoModelFailed();
    }
  }

  private void checkAlive() throws IOException {
    for (Child process : processes.values()) {
      process.checkAlive();
    }
  }

  private long killAndRestart(String name, boolean wipe) throws IOException, InterruptedException {
    process(name).kill();
    if (wipe) {
      Utils.delete(scratch.path(name).toFile());
    }
    Thread.sleep(DOWN.toMillis());
    process(name).restart();
    return System.currentTimeMillis();
  }

  private long killBroker() throws IOException, InterruptedException {
    cluster.broker(1).kill();
    Thread.sleep(DOWN.toMillis());
    cluster.broker(1).restart();
    return System.currentTimeMillis();
  }

  private long pause(String name) throws IOException, InterruptedException {
    awaitWorkers(2);
    process(name).signal("STOP");
    awaitWorkers(1);
    process(name).signal("CONT");
    return System.currentTimeMillis();
  }

  private void awaitWorkers(int members) throws IOException, InterruptedException {
    Deployment any = models.get(0);
    try (Admin admin = any.admin()) {
      List<String> groups = models.stream().map(Deployment::workerGroup).toList();
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (any.await(admin.describeConsumerGroups(groups).all()).values().stream()
          .anyMatch(found -> found.members().size() != members)) {
        checkAlive();
        if (System.nanoTime() > deadline) {
          throw new IllegalStateException("the workers' group did not reach the size " + members);
        }
        Thread.sleep(250);
      }
    }
  }

  /** It stays the active one, so the instances that restart later meet it too. */
  private long corruptRanker(String bundle) throws IOException, InterruptedException {
    models.forEach(model -> publishCorrupt(model, bundle));
    String byEach = "(?s)(is unusable.*){" + models.size() + "}";
    process("topology-1").await(byEach);
    process("topology-2").await(byEach);
    return System.currentTimeMillis();
  }

  private static void publishCorrupt(Deployment deployment, String bundle) {
    try (RankerTopic rankers = new RankerTopic(deployment, bundle)) {
      Ranker sound = Wire.toRanker(rankers.versions().firstEntry().getValue());
      rankers.publish(
          new Ranker(
              Methods.DEFAULT,
              sound.featureNames(),
              sound.mutants(),
              "{\"trees\":[{".getBytes(UTF_8)),
          0,
          "corrupt",
          true);
    }
  }

  private long replay() {
    models.forEach(Faults::replayTo);
    return System.currentTimeMillis();
  }

  private static void replayTo(Deployment deployment) {
    try (TopicReader verdicts = new TopicReader(deployment, Topic.VERDICTS);
        TopicWriter writer = new TopicWriter(deployment)) {
      List<ConsumerRecord<String, byte[]>> seen = new ArrayList<>();
      verdicts.catchUpBy(() -> verdicts.pollRecords(seen::add) > 0);
      toReplay(seen)
          .forEach(old -> writer.write(Topic.VERDICTS, old.key(), old.value(), old.headers()));
      Stream.of(
              Topic.LABELS,
              Topic.CLAIMS,
              Topic.EVENTS,
              Topic.TASKS,
              Topic.VERDICTS,
              Topic.GRAPH,
              Topic.RANKERS)
          .forEach(topic -> writer.write(topic, JUNK_KEY, new byte[] {(byte) 0xC3, 1, 2, 3}));
      writer.flush();
    }
  }

  /** An earlier replay's junk is left out: sent again, it would earn one more dead letter. */
  static List<ConsumerRecord<String, byte[]>> toReplay(List<ConsumerRecord<String, byte[]>> seen) {
    return Seeds.sample(
        seen.stream().filter(verdict -> !JUNK_KEY.equals(verdict.key())).toList(),
        REPLAYED,
        Seeds.stream(0, "replay"));
  }

  private Child process(String name) {
    return Objects.requireNonNull(processes.get(name));
  }

  @Override
  public void close() {
    processes.values().forEach(Child::close);
  }
}
