package dev.mutarank.streams;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import java.util.List;
import java.util.Map;

/** Sends inputs and labels to a pipeline. */
public final class Feed {
  private Feed() {}

  /** Returns once the brokers have all of them. {@code labels} are by input id. */
  public static void send(
      Deployment deployment, List<Input> inputs, Map<String, String> labels, Progress progress) {
    try (TopicWriter writer = new TopicWriter(deployment)) {
      labels.forEach(
          (id, label) ->
              writer.write(Topic.LABELS, id, AvroCodec.LABEL.encode(new LabelRecord(id, label))));
      int sent = 0;
      for (Input input : inputs) {
        writer.write(
            Topic.INPUTS,
            input.id(),
            AvroCodec.INPUT.encode(new InputRecord(input.id(), input.data())));
        if (++sent % 10_000 == 0 || sent == inputs.size()) {
          progress.advance("Sending inputs", sent, inputs.size());
        }
      }
      writer.flush();
    }
  }
}
