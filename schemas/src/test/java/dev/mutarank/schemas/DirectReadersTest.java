package dev.mutarank.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.schemas.avro.Event;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.schemas.avro.internal.InputVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;

class DirectReadersTest {
  @Test
  void theDirectReadersReadAnyRecordOfTheirSchemaAndNoPartOfOne() throws IOException {
    readsAny(AvroCodec.EVENT, Event.getClassSchema());
    readsAny(AvroCodec.ORIGINAL, Original.getClassSchema());
    readsAny(AvroCodec.ENTRY, InputEntry.getClassSchema());
    readsAny(AvroCodec.TASK, TaskRecord.getClassSchema());
    readsAny(AvroCodec.VERDICT, VerdictRecord.getClassSchema());
    readsAny(AvroCodec.VECTOR, InputVector.getClassSchema());
  }

  private static <T extends SpecificRecordBase> void readsAny(AvroCodec<T> codec, Schema schema)
      throws IOException {
    BinaryMessageEncoder<Object> encoder = new BinaryMessageEncoder<>(GenericData.get(), schema);
    for (Object record : new RandomData(schema, 100, 21L)) {
      ByteBuffer encoded = encoder.encode(record);
      byte[] bytes = AvroCodec.array(encoded);

      assertThat(codec.encode(codec.decode(bytes))).isEqualTo(bytes);
      assertThatThrownBy(() -> codec.decode(Arrays.copyOf(bytes, bytes.length - 1)))
          .isInstanceOf(BadRecordException.class);
    }
  }
}
