package dev.mutarank.streams.ranker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.internal.InputVector;
import dev.mutarank.schemas.avro.internal.Lesson;
import dev.mutarank.streams.internal.LiveRecords;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LessonViewTest {
  @Test
  void aNodesLabelFromAnEarlierBundleMayJudgeUnlessThisOneWasPreparedWithIt(@TempDir Path folder) {
    try (Bundle bundle = Bundle.open(SampleGraph.write(folder).prepare(0))) {
      LessonView view = new LessonView(bundle);
      Stream.of(0, SampleGraph.LABELED)
          .forEach(node -> view.read(carriedOver(SampleGraph.id(node), node, bundle.id())));

      assertThat(view.latest()).map(one -> one.label().trainedOn()).containsExactly(true, false);
    }
  }

  private static ConsumerRecord<String, byte[]> carriedOver(String id, long time, String bundle) {
    Function<String, FeatureRecord> of =
        name ->
            new FeatureRecord(
                id,
                name,
                1L,
                time,
                0,
                "ant",
                List.of(1f, 0f, 0f),
                ByteBuffer.allocate(0),
                List.of(),
                1,
                0);
    ConsumerRecord<String, byte[]> record =
        new ConsumerRecord<>(
            "feedback",
            0,
            time,
            id,
            AvroCodec.FEEDBACK.encode(
                new Feedback(
                    new LabelRecord(id, "bee", false, "", time), time, of.apply("earlier"))));
    LiveRecords.addTo(
        record.headers(),
        new Lesson(of.apply(bundle), new InputVector(ByteBuffer.allocate(4), null), 0.0));
    return record;
  }
}
