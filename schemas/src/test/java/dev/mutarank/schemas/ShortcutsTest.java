package dev.mutarank.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.schemas.avro.Event;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.schemas.avro.internal.InputVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;

/** The quick ways to read a record give what the general ones do. */
class ShortcutsTest {
  private static final List<String> NAMES =
      List.of(
          "\"id\"", "\"a\"", "\"b c\"", "\"\"", "\"Aa\"", "\"BB\"", "\"idx\"", "\"i\\u0064\"", "a");
  private static final List<String> VALUES =
      List.of(
          ("0 7 -7 -0 007 1.50 -1.0 0.0 -0.0 -0.5 0.000001 0.0000001 0.00000 0.000000 0.0000000 10.0000000"
                  + " 1. .5 - 1e3 12345678901234567890123 true false null nul \"\" \"x/y\" \"3.0\" \"null\""
                  + " \"\u00e9\" \"a\\\"b\" \"\u007f\" \"\t\" [1] {}")
              .split(" ", -1));
  private static final List<String> SPACES = List.of("", "", "", " ", "\r\n\t");

  @Test
  void aFlatObjectIsWhatParsingAndWritingGive() {
    SplittableRandom random = new SplittableRandom(21);
    int flat = 0;
    for (int turn = 0; turn < 50_000; turn++) {
      byte[] json = object(random);
      Optional<FlatObject> found = FlatObject.of(json);
      if (found.isPresent()) {
        flat++;
        ObjectNode parsed = JsonFields.object(json);
        assertThat(List.of(found.get().id(), found.get().data()))
            .containsExactly(JsonFields.scalar(parsed, "id"), parsed.without("id").toString());
      }
    }
    assertThat(flat).isBetween(5_000, 45_000);
  }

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

  /** One in five has a byte changed, or is cut short. */
  private static byte[] object(SplittableRandom random) {
    StringJoiner fields =
        new StringJoiner(",", any(SPACES, random) + "{", "}" + any(SPACES, random));
    for (int i = random.nextInt(4); i > 0; i--) {
      fields.add(
          String.join(any(SPACES, random), "", any(NAMES, random), ":", any(VALUES, random), ""));
    }
    byte[] json = fields.toString().getBytes(UTF_8);
    int damage = random.nextInt(10);
    if (damage == 0) {
      json[random.nextInt(json.length)] = (byte) random.nextInt(130);
    }
    return damage == 1 ? Arrays.copyOf(json, random.nextInt(json.length)) : json;
  }

  private static String any(List<String> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
