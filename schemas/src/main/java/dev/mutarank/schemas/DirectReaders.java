package dev.mutarank.schemas;

import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.Event;
import dev.mutarank.schemas.avro.Failure;
import dev.mutarank.schemas.avro.FailureKind;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.schemas.avro.internal.InputVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records that every input passes as. Avro's own readers consult the schema for each
 * number, which these need not: they get only bytes of the very schema that they were written for.
 */
final class DirectReaders {
  private static final InputState[] STATES = InputState.values();
  private static final FailureKind[] FAILURES = FailureKind.values();

  /** Reads one value. */
  @FunctionalInterface
  interface Reader<T> {
    T read(Decoder in) throws IOException;
  }

  private DirectReaders() {}

  static Event event(Decoder in) throws IOException {
    return new Event(
        switch (in.readIndex()) {
          case 0 -> original(in);
          case 1 ->
              new LabelRecord(
                  in.readString(),
                  in.readString(),
                  in.readBoolean(),
                  in.readString(),
                  in.readLong());
          case 2 ->
              new ClaimRecord(
                  in.readString(),
                  in.readString(),
                  in.readInt(),
                  in.readBoolean(),
                  in.readString());
          default -> throw new IOException("no such event");
        });
  }

  static Original original(Decoder in) throws IOException {
    return new Original(
        in.readString(), in.readInt(), in.readLong(), bytesOrNull(in), bytesOrNull(in));
  }

  static InputEntry entry(Decoder in) throws IOException {
    return new InputEntry(
        STATES[in.readEnum()],
        in.readString(),
        in.readLong(),
        in.readInt(),
        in.readInt(),
        in.readLong(),
        in.readLong(),
        in.readLong());
  }

  static TaskRecord task(Decoder in) throws IOException {
    return new TaskRecord(
        in.readString(),
        in.readString(),
        in.readLong(),
        in.readInt(),
        in.readInt(),
        in.readString());
  }

  static VerdictRecord verdict(Decoder in) throws IOException {
    return new VerdictRecord(
        in.readString(),
        in.readString(),
        in.readLong(),
        in.readInt(),
        list(in, DirectReaders::outcome),
        isPresent(in) ? new Failure(FAILURES[in.readEnum()], in.readString()) : null);
  }

  static InputVector vector(Decoder in) throws IOException {
    return new InputVector(in.readBytes(null), isPresent(in) ? in.readDouble() : null);
  }

  private static OutcomeRecord outcome(Decoder in) throws IOException {
    return new OutcomeRecord(
        in.readString(), list(in, Decoder::readInt), list(in, Decoder::readFloat));
  }

  private static <T> List<T> list(Decoder in, Reader<T> item) throws IOException {
    List<T> items = new ArrayList<>();
    for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
      for (long i = 0; i < block; i++) {
        items.add(item.read(in));
      }
    }
    return items;
  }

  private static @Nullable ByteBuffer bytesOrNull(Decoder in) throws IOException {
    return isPresent(in) ? in.readBytes(null) : null;
  }

  /** Which side a union of null and one other type has. */
  private static boolean isPresent(Decoder in) throws IOException {
    int side = in.readIndex();
    if (side != 0 && side != 1) {
      throw new IOException("no such side of a union");
    }
    return side == 1;
  }
}
