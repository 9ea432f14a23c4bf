package dev.mutarank.streams.topology;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.graph.GraphWatch;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.ranker.ActiveRanker;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * The Kafka Streams topology. Keys and values cross its edges as bytes, so that a record which
 * cannot be read reaches the dead letters whole.
 *
 * <pre>
 * inputs ─────────► admit ─► events ─┐
 * labels, claims ─► admit ─► desk ───┼─► owner ─► tasks, priority, feedback and the rest
 *                          verdicts ─┘     ▲
 * graph ─► admit ─► graph log ─────► rankers, graph watch
 * </pre>
 *
 * @param tasksReadUpTo a time before which every task has been read and its verdict joined
 */
public record RankingTopology(
    Deployment deployment,
    Bundle bundle,
    ActiveRanker ranker,
    Limits limits,
    LongSupplier tasksReadUpTo,
    MeterRegistry metrics,
    GraphWatch graph) {
  static final String RANKERS = "rankers";

  private static final String OWNER = "owner";

  /** A topology whose graph never changes. */
  public RankingTopology(
      Deployment deployment,
      Bundle bundle,
      ActiveRanker ranker,
      Limits limits,
      LongSupplier tasksReadUpTo,
      MeterRegistry metrics) {
    this(
        deployment,
        bundle,
        ranker,
        limits,
        tasksReadUpTo,
        metrics,
        new GraphWatch(bundle.surroundings()));
  }

  /** The names of its state stores, each of which has a changelog. */
  public static List<String> stores() {
    return PartitionStores.STORES;
  }

  /** A client that is ready to start, with no more threads than the {@code partitions} can use. */
  public KafkaStreams open(Instance instance, int partitions) {
    ThreadSchedules schedules = new ThreadSchedules();
    AtomicLong changes = new AtomicLong();
    KafkaStreams streams =
        new KafkaStreams(
            build(schedules, changes),
            StreamsSettings.of(deployment, member(instance), partitions),
            new DozingClients(schedules, () -> List.of(changes.get(), graph.offset())));
    streams.setStateListener((now, before) -> changes.incrementAndGet());
    return streams;
  }

  /**
   * A member that comes back under its name gets its old partitions, whatever it now subscribes to.
   * So one that also reads the desk topic takes another name.
   */
  private Instance member(Instance instance) {
    return limits.hasDesk()
        ? new Instance("desk-" + instance.name(), instance.stateFolder())
        : instance;
  }

  public Topology build() {
    return build(new ThreadSchedules(), new AtomicLong());
  }

  /** Each record of the rankers topic adds to {@code changes}. */
  private Topology build(ThreadSchedules schedules, AtomicLong changes) {
    Topology topology = new Topology();
    String[] admits =
        Stream.of(Topic.INPUTS, Topic.LABELS, Topic.CLAIMS)
            .map(topic -> admit(topology, topic, schedules))
            .toArray(String[]::new);
    List<Topic> admitted = Stream.of(Topic.EVENTS, forPeople()).distinct().toList();
    admitted.forEach(topic -> sink(topology, topic, admits));
    topology.addProcessor(
        OWNER,
        () -> new InputProcessor(this, schedules),
        Stream.concat(admitted.stream(), Stream.of(Topic.VERDICTS))
            .map(topic -> source(topology, topic))
            .toArray(String[]::new));
    for (String store : PartitionStores.STORES) {
      topology.addStateStore(
          Stores.keyValueStoreBuilder(
              PartitionStores.IN_MEMORY.contains(store)
                  ? Stores.inMemoryKeyValueStore(store)
                  : Stores.persistentKeyValueStore(store),
              Serdes.String(),
              Serdes.ByteArray()),
          OWNER);
    }
    Stream.of(
            Topic.TASKS,
            Topic.FEATURES,
            Topic.PRIORITY,
            Topic.FEEDBACK,
            Topic.GRANTS,
            Topic.PROGRESS,
            Topic.SETTLED,
            Topic.EXAMPLES,
            Topic.AUDITS,
            Topic.TALLIES,
            Topic.OBSERVATIONS,
            Topic.RECEIPTS)
        .forEach(topic -> sink(topology, topic, OWNER));
    String updates = admit(topology, Topic.GRAPH, schedules);
    sink(topology, Topic.GRAPH_LOG, updates, OWNER);
    sink(
        topology,
        Topic.DEAD_LETTERS,
        Stream.concat(Stream.of(admits), Stream.of(OWNER, updates)).toArray(String[]::new));
    topology.addGlobalStore(
        Stores.keyValueStoreBuilder(
                Stores.inMemoryKeyValueStore(RANKERS), Serdes.String(), Serdes.ByteArray())
            .withLoggingDisabled(),
        "from-rankers",
        new StringDeserializer(),
        new ByteArrayDeserializer(),
        deployment.topic(Topic.RANKERS),
        "keep-rankers",
        () -> new KeepRankers(changes));
    return topology;
  }

  /** The settings that the topology runs with. */
  public Properties config(Instance instance) {
    return config(deployment, instance);
  }

  /** The same for any job of that deployment. */
  public static Properties config(Deployment deployment, Instance instance) {
    return StreamsSettings.of(deployment, instance, Integer.MAX_VALUE);
  }

  /** The topic that takes labels and claims to their owner. */
  Topic forPeople() {
    return limits.hasDesk() ? Topic.DESK : Topic.EVENTS;
  }

  private String admit(Topology topology, Topic topic, ThreadSchedules schedules) {
    String name = "admit-" + topic.suffix();
    topology.addProcessor(
        name, () -> new AdmissionProcessor(topic, this, schedules), source(topology, topic));
    return name;
  }

  private String source(Topology topology, Topic topic) {
    String name = "from-" + topic.suffix();
    topology.addSource(
        (AutoOffsetReset) null,
        name,
        switch (topic) {
          case INPUTS -> new SentAt();
          case EVENTS -> AdmittedAt.IN_TURN;
          case DESK -> AdmittedAt.FIRST;
          default -> null;
        },
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer(),
        deployment.topic(topic));
    return name;
  }

  private void sink(Topology topology, Topic topic, String... parents) {
    topology.addSink(
        Outbox.sinkOf(topic),
        deployment.topic(topic),
        new ByteArraySerializer(),
        new ByteArraySerializer(),
        parents);
  }

  /** Copies the rankers topic into its store, unread: {@link ActiveRanker} checks what it uses. */
  private static final class KeepRankers extends ContextualProcessor<String, byte[], Void, Void> {
    private final AtomicLong changes;

    KeepRankers(AtomicLong changes) {
      this.changes = changes;
    }

    @Override
    public void process(Record<String, byte[]> record) {
      if (record.key() != null) {
        KeyValueStore<String, byte[]> store = context().getStateStore(RANKERS);
        store.put(record.key(), record.value());
        changes.incrementAndGet();
      }
    }
  }
}
