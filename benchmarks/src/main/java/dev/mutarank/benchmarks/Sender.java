package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.kind.Input;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Sends a workload's inputs in order, as plain JSON. Not thread-safe. */
final class Sender implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private final Deployment deployment;
  private final IntFunction<Input> inputs;
  private final TopicWriter writer;
  private final AtomicInteger sent = new AtomicInteger();

  Sender(Deployment deployment, IntFunction<Input> inputs) {
    this.deployment = deployment;
    this.inputs = inputs;
    writer = new TopicWriter(deployment);
  }

  /** Any thread may ask. */
  int sent() {
    return sent.get();
  }

  String nextId() {
    return inputs.apply(sent()).id();
  }

  void send() {
    Input input = inputs.apply(sent.getAndIncrement());
    write(Topic.INPUTS, input.id(), input.data());
  }

  void write(Topic topic, String key, String json) {
    writer.write(topic, key, json.getBytes(UTF_8));
  }

  /**
   * Sends on another thread, at a steady rate, for as long as {@code goOn} says. {@code before}
   * gets each input's due time in nanoseconds.
   */
  CompletableFuture<Void> pace(double perSecond, BooleanSupplier goOn, LongConsumer before) {
    return CompletableFuture.runAsync(() -> sendSteadily(perSecond, goOn, before));
  }

  private void sendSteadily(double perSecond, BooleanSupplier goOn, LongConsumer before) {
    long start = System.nanoTime();
    for (long i = 0; goOn.getAsBoolean(); i++) {
      long due = start + (long) (i * 1e9 / perSecond);
      while (due > System.nanoTime()) {
        LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
      }
      before.accept(due);
      send();
    }
  }

  /** Sends as fast as it can, and returns how many inputs a second reached the priority topic. */
  double burst(int count) throws InterruptedException {
    long start = System.nanoTime();
    IntStream.range(0, count).forEach(i -> send());
    drain();
    return count * 1e9 / (System.nanoTime() - start);
  }

  void flush() {
    writer.flush();
  }

  void drain() throws InterruptedException {
    flush();
    try (Backlog backlog = new Backlog(deployment)) {
      if (!backlog.awaitDrained(PATIENCE)) {
        throw new IllegalStateException("the pipeline stalled");
      }
    }
  }

  @Override
  public void close() {
    writer.close();
  }
}
