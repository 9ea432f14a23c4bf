package dev.mutarank.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mutarank.schemas.avro.Draws;
import dev.mutarank.schemas.avro.Event;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.ForgetRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Lease;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.schemas.avro.RatesRecord;
import dev.mutarank.schemas.avro.Receipt;
import dev.mutarank.schemas.avro.RescoreCursor;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.TallyRecord;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.UndoRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.schemas.avro.internal.CohortSums;
import dev.mutarank.schemas.avro.internal.ContestRecord;
import dev.mutarank.schemas.avro.internal.DeskReply;
import dev.mutarank.schemas.avro.internal.DeskRequest;
import dev.mutarank.schemas.avro.internal.EarlyChallengers;
import dev.mutarank.schemas.avro.internal.HistoryRecord;
import dev.mutarank.schemas.avro.internal.InputVector;
import dev.mutarank.schemas.avro.internal.Lesson;
import dev.mutarank.schemas.avro.internal.Observation;
import dev.mutarank.schemas.avro.internal.PartialVerdict;
import dev.mutarank.schemas.avro.internal.RescoreWalk;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.schemas.avro.internal.StoredTally;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.MissingSchemaException;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.ClassSecurityValidator;
import org.jspecify.annotations.Nullable;

/** One record type in Avro's single-object encoding. Thread-safe. */
public final class AvroCodec<T extends SpecificRecordBase> {
  static {
    // Avro allocates what a length field claims, up to 2 GiB, before it reads a byte.
    for (String limit :
        List.of("string.maxLength", "bytes.maxLength", "collectionItems.maxLength")) {
      System.getProperties()
          .putIfAbsent("org.apache.avro.limits." + limit, String.valueOf(16 << 20));
    }
    // Avro instantiates only the classes that it is told to trust.
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(),
            type -> type.getName().startsWith(InputRecord.class.getPackageName() + ".")));
  }

  /** Avro's own message coders take a lock for every byte. */
  private static final ThreadLocal<BinaryEncoder> BUFFERS = new ThreadLocal<>();

  private static final List<Schema> STORED = storedSchemas();

  public static final AvroCodec<InputRecord> INPUT = new AvroCodec<>(new InputRecord());
  public static final AvroCodec<LabelRecord> LABEL = new AvroCodec<>(new LabelRecord());
  public static final AvroCodec<Original> ORIGINAL =
      new AvroCodec<>(new Original(), null, DirectReaders::original);
  public static final AvroCodec<Event> EVENT =
      new AvroCodec<>(new Event(), null, DirectReaders::event);
  public static final AvroCodec<TaskRecord> TASK =
      new AvroCodec<>(new TaskRecord(), null, DirectReaders::task);
  public static final AvroCodec<VerdictRecord> VERDICT =
      new AvroCodec<>(new VerdictRecord(), null, DirectReaders::verdict);
  public static final AvroCodec<FeatureRecord> FEATURES = new AvroCodec<>(new FeatureRecord());
  public static final AvroCodec<Feedback> FEEDBACK = new AvroCodec<>(new Feedback());
  public static final AvroCodec<Lease> LEASE = new AvroCodec<>(new Lease());
  public static final AvroCodec<RankerRecord> RANKER = new AvroCodec<>(new RankerRecord());
  public static final AvroCodec<RankerPointer> POINTER = new AvroCodec<>(new RankerPointer());
  public static final AvroCodec<InputEntry> ENTRY =
      new AvroCodec<>(new InputEntry(), null, DirectReaders::entry);
  public static final AvroCodec<RescoreCursor> CURSOR = new AvroCodec<>(new RescoreCursor());

  public static final AvroCodec<ScoredRecord> SCORED =
      new AvroCodec<>(
          new ScoredRecord(), bytes -> new ScoredRecord(FEATURES.decode(bytes), 0L, 0L, "", false));
  public static final AvroCodec<Draws> DRAWS = new AvroCodec<>(new Draws());
  public static final AvroCodec<UndoRecord> UNDO = new AvroCodec<>(new UndoRecord());
  public static final AvroCodec<ForgetRecord> FORGET = new AvroCodec<>(new ForgetRecord());
  public static final AvroCodec<TallyRecord> TALLY = new AvroCodec<>(new TallyRecord());
  public static final AvroCodec<RatesRecord> RATES = new AvroCodec<>(new RatesRecord());
  public static final AvroCodec<Receipt> RECEIPT = new AvroCodec<>(new Receipt());

  // The codecs from here on are as unstable as their internal records.
  public static final AvroCodec<PartialVerdict> PARTIAL_VERDICT =
      new AvroCodec<>(
          new PartialVerdict(), bytes -> new PartialVerdict(VERDICT.decode(bytes), null, null));
  public static final AvroCodec<StoredInput> STORED_INPUT =
      new AvroCodec<>(
          new StoredInput(),
          bytes -> new StoredInput(SCORED.decode(bytes), null, null, ByteBuffer.allocate(0)));
  public static final AvroCodec<RescoreWalk> WALK =
      new AvroCodec<>(new RescoreWalk(), bytes -> new RescoreWalk(CURSOR.decode(bytes), "", false));
  public static final AvroCodec<InputVector> VECTOR =
      new AvroCodec<>(new InputVector(), null, DirectReaders::vector);
  public static final AvroCodec<Lesson> LESSON = new AvroCodec<>(new Lesson());
  public static final AvroCodec<ContestRecord> CONTEST = new AvroCodec<>(new ContestRecord());

  public static final AvroCodec<CohortSums> SUMS = new AvroCodec<>(new CohortSums());
  public static final AvroCodec<StoredTally> STORED_TALLY =
      new AvroCodec<>(new StoredTally(), bytes -> new StoredTally(TALLY.decode(bytes), null));
  public static final AvroCodec<EarlyChallengers> EARLY_CHALLENGERS =
      new AvroCodec<>(new EarlyChallengers());
  public static final AvroCodec<Observation> OBSERVATION = new AvroCodec<>(new Observation());
  public static final AvroCodec<HistoryRecord> HISTORY = new AvroCodec<>(new HistoryRecord());
  public static final AvroCodec<DeskRequest> DESK_REQUEST = new AvroCodec<>(new DeskRequest());
  public static final AvroCodec<DeskReply> DESK_REPLY = new AvroCodec<>(new DeskReply());

  private final @Nullable Function<byte[], T> upgrade;
  private final String name;

  private final byte[] header;
  private final SpecificDatumWriter<T> writer;
  private final DirectReaders.Reader<T> reader;
  private final BinaryMessageDecoder<T> decoder;

  private AvroCodec(T example) {
    this(example, null);
  }

  /** {@code upgrade} reads the record that this one has replaced. */
  private AvroCodec(T example, @Nullable Function<byte[], T> upgrade) {
    this(example, upgrade, null);
  }

  private AvroCodec(
      T example, @Nullable Function<byte[], T> upgrade, DirectReaders.@Nullable Reader<T> direct) {
    this.upgrade = upgrade;
    Schema schema = example.getSchema();
    name = schema.getName();
    long fingerprint = SchemaNormalization.parsingFingerprint64(schema);
    // The generated coders are about twice as fast as either generic way.
    example.getSpecificData().setCustomCoders(true);
    example.getSpecificData().setFastReaderEnabled(false);
    header =
        ByteBuffer.allocate(2 + Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put((byte) 0xC3)
            .put((byte) 1)
            .putLong(fingerprint)
            .array();
    writer = new SpecificDatumWriter<>(schema, example.getSpecificData());
    SpecificDatumReader<T> general =
        new SpecificDatumReader<>(schema, schema, example.getSpecificData());
    reader = direct != null ? direct : in -> general.read(null, in);
    decoder = new BinaryMessageDecoder<>(example.getSpecificData(), schema);
    STORED.stream()
        .filter(stored -> stored.getFullName().equals(schema.getFullName()))
        .forEach(decoder::addSchema);
  }

  /** Whether the bytes start with the marker of single-object encoding. */
  static boolean isAvro(byte[] bytes) {
    return bytes.length >= 2 && bytes[0] == (byte) 0xC3 && bytes[1] == 1;
  }

  /** A copy of an Avro {@code bytes} field. */
  public static byte[] array(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  /** Whether the bytes say that they are a record of this very schema. */
  public boolean wrote(byte @Nullable [] bytes) {
    return bytes != null
        && bytes.length >= header.length
        && Arrays.equals(bytes, 0, header.length, header, 0, header.length);
  }

  public byte[] encode(T record) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(0);
    BinaryEncoder buffer = EncoderFactory.get().binaryEncoder(out, BUFFERS.get());
    // Until it is flushed, the buffer holds a part of this record.
    BUFFERS.set(null);
    try {
      buffer.writeFixed(header);
      writer.write(record, buffer);
      buffer.flush();
      BUFFERS.set(buffer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /**
   * Reads a record of this release or an earlier one.
   *
   * @throws BadRecordException if the bytes are anything else
   */
  public T decode(byte @Nullable [] bytes) {
    if (bytes == null) {
      throw new BadRecordException("the value is null; send an Avro " + name);
    }
    try {
      return wrote(bytes)
          ? reader.read(
              DecoderFactory.get()
                  .binaryDecoder(bytes, header.length, bytes.length - header.length, null))
          : decoder.decode(bytes);
    } catch (MissingSchemaException e) {
      if (upgrade != null) {
        return upgrade.apply(bytes);
      }
      throw new BadRecordException(
          "the Avro schema is not a known " + name + "; use the schema of this release", e);
    } catch (IOException | RuntimeException e) {
      throw new BadRecordException(
          "the value is not a whole Avro " + name + " in single-object encoding", e);
    }
  }

  /** Every schema that a release has written, one canonical form a line. */
  static List<Schema> storedSchemas() {
    try (InputStream in =
        requireNonNull(AvroCodec.class.getResourceAsStream("stored-schemas.jsonl"))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> new Schema.Parser().parse(line))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
