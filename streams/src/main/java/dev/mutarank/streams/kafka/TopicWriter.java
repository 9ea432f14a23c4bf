package dev.mutarank.streams.kafka;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Writes records and makes sure that the brokers have them. Not thread-safe. */
public final class TopicWriter implements AutoCloseable {
  private final Deployment deployment;
  private final Producer<String, byte[]> producer;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  /**
   * Fails at once where the deployment's topics do not exist, so that none is created by accident.
   */
  public TopicWriter(Deployment deployment) {
    this.deployment = deployment;
    Backlog.partitions(deployment, Topic.INPUTS);
    producer = deployment.producer();
  }

  TopicWriter(Deployment deployment, Producer<String, byte[]> producer) {
    this.deployment = deployment;
    this.producer = producer;
  }

  public void write(Topic topic, String key, byte @Nullable [] value) {
    write(topic, key, value, new RecordHeaders());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback reports failures.
  public void write(Topic topic, String key, byte @Nullable [] value, Headers headers) {
    throwIfFailed();
    producer.send(
        new ProducerRecord<>(deployment.topic(topic), null, key, value, headers),
        (metadata, error) -> failure.compareAndSet(null, error));
  }

  /** Writes one record and waits for it alone, so several threads may call this at once. */
  public void store(Topic topic, String key, byte[] value, Headers headers) {
    deployment.await(
        producer.send(new ProducerRecord<>(deployment.topic(topic), null, key, value, headers)));
  }

  /** Returns once every record so far is acknowledged. */
  public void flush() {
    producer.flush();
    throwIfFailed();
  }

  private void throwIfFailed() {
    Exception error = failure.getAndSet(null);
    if (error != null) {
      throw deployment.explain(error);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(5));
  }
}
