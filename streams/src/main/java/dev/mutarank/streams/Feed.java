package dev.mutarank.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Sends inputs and labels to a pipeline. */
public final class Feed {
  private Feed() {}

  /** Returns once the brokers have all of them. */
  public static void send(
      Deployment deployment, List<Input> inputs, List<LabelRecord> labels, Progress progress) {
    send(deployment, inputs::forEach, inputs.size(), labels, progress);
  }

  /** As above, for {@code count} inputs that are handed over one by one. */
  public static void send(
      Deployment deployment,
      Consumer<Consumer<Input>> inputs,
      long count,
      List<LabelRecord> labels,
      Progress progress) {
    try (TopicWriter writer = new TopicWriter(deployment)) {
      labels.forEach(
          label -> writer.write(Topic.LABELS, label.getId(), AvroCodec.LABEL.encode(label)));
      AtomicLong sent = new AtomicLong();
      inputs.accept(
          input -> {
            writer.write(
                Topic.INPUTS,
                input.id(),
                AvroCodec.INPUT.encode(new InputRecord(input.id(), input.data())));
            if (sent.incrementAndGet() % 10_000 == 0 || sent.get() == count) {
              progress.advance("Sending inputs", sent.get(), count);
            }
          });
      writer.flush();
    }
  }

  /** Sends graph updates, and says whether workers could see them within {@code patience}. */
  public static boolean sendUpdates(Deployment deployment, List<String> updates, Duration patience)
      throws InterruptedException {
    try (TopicWriter writer = new TopicWriter(deployment);
        Backlog backlog = new Backlog(deployment)) {
      updates.forEach(update -> writer.write(Topic.GRAPH, "", update.getBytes(UTF_8)));
      writer.flush();
      return backlog.awaitGraph(backlog.isServed() ? patience : Duration.ZERO);
    }
  }
}
