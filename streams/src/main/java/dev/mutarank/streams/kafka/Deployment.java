package dev.mutarank.streams.kafka;

import dev.mutarank.engine.BadInputException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * One pipeline on one Kafka cluster, and the clients that talk to it.
 *
 * @param prefix starts the name of every topic and group, so that many models share a cluster
 * @param settings the user's own client settings, such as SASL and TLS
 */
public record Deployment(String servers, String prefix, Map<String, String> settings) {
  /** The limit for rankers and dead letters, which may pass Kafka's default. */
  public static final int LARGEST_MESSAGE = 16 << 20;

  /** A group's member looks this often whether a heartbeat is due, even when it is idle. */
  public static final int MEMBER_BACKOFF_MS = 1_000;

  static final Duration PATIENCE = Duration.ofSeconds(10);

  public Deployment {
    if (!prefix.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
      throw new BadInputException(
          "--prefix is "
              + BadInputException.quote(prefix)
              + "; use up to 100 letters, digits, dots, dashes and underscores");
    }
  }

  /** The same deployment on other servers. */
  public Deployment at(String otherServers) {
    return new Deployment(otherServers, prefix, settings);
  }

  public String topic(Topic topic) {
    return prefix + "." + topic.suffix();
  }

  /** The Kafka Streams application id, which also starts its changelogs' names. */
  public String topologyGroup() {
    return prefix + ".topology";
  }

  /** The topic that backs a state store. */
  public String changelog(String store) {
    return topologyGroup() + "-" + store + "-changelog";
  }

  public String trainerGroup() {
    return prefix + ".trainers";
  }

  public String workerGroup() {
    return prefix + ".workers";
  }

  /** The user's settings over {@code defaults}, and under {@code required}. */
  public Map<String, Object> config(Map<String, Object> defaults, Map<String, Object> required) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.put(AdminClientConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    config.putAll(settings);
    config.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    config.putAll(required);
    return config;
  }

  public Admin admin() {
    int patience = (int) PATIENCE.toMillis();
    Map<String, Object> defaults =
        Map.of(
            AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, patience,
            AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, patience);
    return connect(() -> Admin.create(config(defaults, Map.of())));
  }

  public Producer<String, byte[]> producer() {
    Map<String, Object> defaults =
        Map.of(
            ProducerConfig.BATCH_SIZE_CONFIG,
            128 << 10,
            ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
            LARGEST_MESSAGE);
    Map<String, Object> config = config(defaults, Map.of(ProducerConfig.ACKS_CONFIG, "all"));
    return connect(
        () -> new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer()));
  }

  /** A consumer that sees committed records only, and commits nothing by itself. */
  public org.apache.kafka.clients.consumer.Consumer<String, byte[]> consumer(
      Map<String, Object> own) {
    Map<String, Object> required = new HashMap<>(own);
    required.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    required.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    required.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    required.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    Map<String, Object> defaults =
        Map.of(
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
            100,
            ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
            15_000,
            ConsumerConfig.RETRY_BACKOFF_MS_CONFIG,
            own.containsKey(ConsumerConfig.GROUP_ID_CONFIG) ? MEMBER_BACKOFF_MS : 100);
    return connect(
        () ->
            new KafkaConsumer<>(
                config(defaults, required), new StringDeserializer(), new ByteArrayDeserializer()));
  }

  /** Waits for a client's answer, and explains a failure. */
  public <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw explain(e);
    }
  }

  /** Puts a client's failure in one line. */
  public KafkaUnavailableException explain(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof ApiException)) {
      cause = cause.getCause();
    }
    String message;
    if (cause instanceof org.apache.kafka.common.errors.TimeoutException) {
      message =
          "Kafka does not answer at %s; start 'mutarank run', or check --bootstrap-servers and --kafka-config"
              .formatted(servers);
    } else if (cause instanceof UnknownTopicOrPartitionException) {
      message =
          "Kafka at %s has no topics named %s.*; start 'mutarank run' first, or check --prefix"
              .formatted(servers, prefix);
    } else {
      message =
          "cannot use Kafka at %s: %s; check --bootstrap-servers and --kafka-config"
              .formatted(servers, cause.getMessage());
    }
    return new KafkaUnavailableException(message, failure);
  }

  private <T> T connect(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  /** Leaves out the settings, which may hold secrets. */
  @Override
  public String toString() {
    return prefix + " at " + servers;
  }
}
