package dev.mutarank.streams.topology;

import dev.mutarank.streams.Instance;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Retention;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;

/** The settings that Kafka Streams runs with. The user's own replace the defaults. */
final class StreamsSettings {
  private static final int MOST_THREADS = 4;

  private StreamsSettings() {}

  static Properties of(Deployment deployment, Instance instance, int partitions) {
    Properties config = new Properties();
    config.putAll(
        deployment.config(
            defaults(partitions),
            Map.of(
                StreamsConfig.APPLICATION_ID_CONFIG,
                deployment.topologyGroup(),
                StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
                StreamsConfig.EXACTLY_ONCE_V2,
                StreamsConfig.STATE_DIR_CONFIG,
                instance.stateFolder().toString(),
                StreamsConfig.DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG,
                WallclockTimestampExtractor.class,
                StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG),
                instance.name())));
    Retention.BOUNDS.forEach(
        (name, value) -> config.putIfAbsent(StreamsConfig.topicPrefix(name), value));
    return config;
  }

  /** Whether the user has chosen how often to commit, so that {@link CommitSchedule} has no say. */
  static boolean fixesCommits(Deployment deployment) {
    return deployment.settings().containsKey(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG);
  }

  private static Map<String, Object> defaults(int partitions) {
    Map<String, Object> defaults = new HashMap<>();
    defaults.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, CommitSchedule.LONGEST_GAP_MS);
    // Nobody reads a record before its commit, which sends what still lingers.
    defaults.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), 50);
    defaults.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 128 << 10);
    defaults.put(
        StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG),
        Deployment.LARGEST_MESSAGE);
    // A transaction's first write is often refused while the last one is still ending.
    defaults.put(StreamsConfig.producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 20);
    defaults.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 15_000);
    // The next fetch, which may bring a label, waits until all of this one has been worked off.
    defaults.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG),
        256 << 10);
    // Without this, a crash has every store rebuilt from its changelog.
    defaults.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
    defaults.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedStores.class);
    defaults.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG,
        Math.min(Math.min(MOST_THREADS, partitions), Runtime.getRuntime().availableProcessors()));
    defaults.put(StreamsConfig.POLL_MS_CONFIG, 50);
    defaults.put(
        StreamsConfig.globalConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 5_000);
    defaults.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 2_000);
    defaults.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG),
        Deployment.MEMBER_BACKOFF_MS);
    defaults.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    return defaults;
  }
}
