package dev.mutarank.schemas;

import static dev.mutarank.schemas.JsonFields.flag;
import static dev.mutarank.schemas.JsonFields.object;
import static dev.mutarank.schemas.JsonFields.scalar;
import static dev.mutarank.schemas.JsonFields.time;
import static dev.mutarank.schemas.JsonFields.whole;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.Original;
import dev.mutarank.schemas.internal.Names;
import dev.mutarank.schemas.internal.WriteTerms;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Reads the records that users' producers write, which may be Avro or plain JSON. */
public final class Envelopes {
  /** Leaves room for our own fields under Kafka's default limit of 1 MiB. */
  public static final int LARGEST_RECORD = 900_000;

  /** The field that marks a challenger's answer, and its value then. */
  public static final String MODEL_ROLE = "modelRole";

  public static final String CHALLENGER = "challenger";

  private static final int DEFAULT_LEASE_SECONDS = 600;
  private static final int LONGEST_LEASE_SECONDS = 7 * 24 * 3600;
  private static final int MOST_BYTES_PER_CHAR = 3;
  private static final int LARGEST_ORDER = 1000;
  private static final int LONGEST_NAME = 1024;
  private static final int LAST_REVISION = 999_999_999;
  private static final int LONGEST_VERSION = 100;
  private static final String MODEL_VERSION = "modelVersion";

  private Envelopes() {}

  /**
   * An input. Its id is the value's, or else the key; in JSON, every other field is its data.
   *
   * @throws BadRecordException if the record is not one
   */
  public static InputRecord input(byte @Nullable [] key, byte @Nullable [] value) {
    byte[] bytes = checked(key, value);
    if (AvroCodec.isAvro(bytes)) {
      InputRecord input = AvroCodec.INPUT.decode(bytes);
      return new InputRecord(id(input.getId(), key), input.getData());
    }
    ObjectNode fields = object(bytes);
    String id = id(scalar(fields, "id"), key);
    String data = fields.without("id").toString();
    return new InputRecord(id, fits(data) ? data : asSent(bytes).orElse(data));
  }

  /**
   * JSON can grow when it is written again, as 1e-06 does to 0.000001. Then the sender's own text
   * serves.
   */
  private static Optional<String> asSent(byte[] json) {
    return Optional.of(new String(json, UTF_8).replaceFirst("^\\uFEFF", ""))
        .filter(text -> text.indexOf(0) < 0);
  }

  /** Whether an input's data leaves room for our own fields in any record that carries it. */
  public static boolean fits(String data) {
    return fits(data, LARGEST_RECORD);
  }

  /** Whether the data has at most so many bytes as UTF-8. Short data is not encoded to tell. */
  public static boolean fits(String data, int bytes) {
    return data.length() <= bytes / MOST_BYTES_PER_CHAR || data.getBytes(UTF_8).length <= bytes;
  }

  /**
   * Whether two inputs have the same content. What a model answered, and its version, are no part
   * of that.
   */
  public static boolean haveSameContent(InputRecord one, InputRecord other) {
    try {
      return content(one).equals((a, b) -> isSameValue(a, b) ? 0 : 1, content(other));
    } catch (BadRecordException e) {
      return one.getData().equals(other.getData());
    }
  }

  private static ObjectNode content(InputRecord input) {
    ObjectNode fields = object(input.getData().getBytes(UTF_8));
    return fields
        .remove(List.of("id", "prediction", MODEL_VERSION))
        .removeIf(cell -> cell.isValueNode() && cell.asText("").isEmpty());
  }

  /** Serializers differ in how they write a number: 40, 40.0 and "40" are the same. */
  private static boolean isSameValue(JsonNode one, JsonNode other) {
    try {
      return one.isValueNode()
          && other.isValueNode()
          && (one.asText().equals(other.asText())
              || ((one.isNumber() || other.isNumber())
                  && new BigDecimal(one.asText()).compareTo(new BigDecimal(other.asText())) == 0));
    } catch (NumberFormatException e) {
      return false;
    }
  }

  /** Checks an input as {@link #input} does, and gives only its id. */
  public static String inputId(byte @Nullable [] key, byte @Nullable [] value) {
    byte[] bytes = checked(key, value);
    return id(
        AvroCodec.isAvro(bytes)
            ? AvroCodec.INPUT.decode(bytes).getId()
            : scalar(object(bytes), "id"),
        key);
  }

  /** The input in a record that was admitted earlier. */
  public static InputRecord input(Original original) {
    return input(bytesOrNull(original.getKey()), bytesOrNull(original.getValue()));
  }

  /** The version of the model that answered the input, or an empty string if it names none. */
  public static String modelVersion(InputRecord input) {
    if (!input.getData().contains(MODEL_VERSION)) {
      return "";
    }
    try {
      String version = scalar(object(input.getData().getBytes(UTF_8)), MODEL_VERSION).strip();
      return new String(
          version.substring(0, Math.min(version.length(), LONGEST_VERSION)).getBytes(UTF_8), UTF_8);
    } catch (BadRecordException e) {
      return "";
    }
  }

  /** Whether the record is no input, but a challenger's answer for the input of that id. */
  public static boolean isChallenger(InputRecord input) {
    try {
      return input.getData().contains(MODEL_ROLE)
          && scalar(object(input.getData().getBytes(UTF_8)), MODEL_ROLE)
              .strip()
              .equalsIgnoreCase(CHALLENGER);
    } catch (BadRecordException e) {
      return false;
    }
  }

  /**
   * The text of a graph update.
   *
   * @throws BadRecordException if it is empty or too large
   */
  public static String update(byte @Nullable [] value) {
    return new String(checked(null, value), UTF_8).replaceFirst("^\\uFEFF", "");
  }

  /**
   * A label. Its id is the value's, or else the key.
   *
   * @throws BadRecordException if the record is not one
   */
  public static LabelRecord label(byte @Nullable [] key, byte @Nullable [] value) {
    return label(key, value, false);
  }

  /** As above. With {@code lists}, the label may be a list, which is given as its JSON. */
  public static LabelRecord label(byte @Nullable [] key, byte @Nullable [] value, boolean lists) {
    byte[] bytes = checked(key, value);
    LabelRecord sent;
    if (AvroCodec.isAvro(bytes)) {
      sent = AvroCodec.LABEL.decode(bytes);
    } else {
      ObjectNode fields = object(bytes);
      sent =
          new LabelRecord(
              scalar(fields, "id"),
              lists && fields.path("label").isArray()
                  ? fields.get("label").toString()
                  : scalar(fields, "label"),
              flag(fields, "skipped"),
              scalar(fields, "author"),
              time(scalar(fields, "time")));
    }
    if (sent.getSkipped() && !sent.getLabel().isBlank()) {
      throw new BadRecordException("the record has both a label and \"skipped\"; send one of them");
    }
    return new LabelRecord(
        id(sent.getId(), key),
        sent.getSkipped() ? "" : name("label", sent.getLabel()),
        sent.getSkipped(),
        sent.getAuthor().isBlank() ? "" : name("author", sent.getAuthor()),
        sent.getTime());
  }

  /** The id whose label a record of the labels topic takes back, if it does that. */
  public static Optional<String> undo(byte @Nullable [] key, byte @Nullable [] value) {
    byte[] bytes = checked(key, value);
    return AvroCodec.isAvro(bytes)
        ? Optional.empty()
        : Optional.of(object(bytes))
            .filter(fields -> !fields.has("label") && flag(fields, "undo"))
            .map(fields -> id(scalar(fields, "id"), key));
  }

  /**
   * The author that an undo names. A released undo could hold anything there, and then has none.
   */
  public static String authorOfUndo(byte @Nullable [] value) {
    try {
      return name("author", scalar(object(checked(null, value)), "author"));
    } catch (BadRecordException e) {
      return "";
    }
  }

  /** What the body of a write over HTTP says besides its class. The type is internal. */
  public static WriteTerms terms(byte[] body) {
    if (AvroCodec.isAvro(body)) {
      return new WriteTerms(OptionalInt.empty(), false, false);
    }
    ObjectNode fields = object(checked(null, body));
    WriteTerms terms =
        new WriteTerms(
            scalar(fields, "revision").isEmpty()
                ? OptionalInt.empty()
                : OptionalInt.of(whole(fields, "revision", 0, 0, LAST_REVISION)),
            flag(fields, "second"),
            flag(fields, "settle"));
    if ((terms.second() || terms.settle()) && terms.revision().isEmpty()) {
      throw new BadRecordException(
          "\"second\" and \"settle\" need a \"revision\"; add the one that GET /labels gives");
    }
    return terms;
  }

  /** A JSON object with one field set. */
  public static byte[] with(byte[] json, String field, String value) {
    return object(checked(null, json)).put(field, value).toString().getBytes(UTF_8);
  }

  /**
   * A claim, in JSON. Its id is the value's, or else the key.
   *
   * @throws BadRecordException if the record is not one
   */
  public static ClaimRecord claim(byte @Nullable [] key, byte @Nullable [] value) {
    ObjectNode fields = object(checked(key, value));
    String request = scalar(fields, "request");
    return new ClaimRecord(
        id(scalar(fields, "id"), key),
        name("labeler", scalar(fields, "labeler")),
        whole(fields, "leaseSeconds", DEFAULT_LEASE_SECONDS, 0, LONGEST_LEASE_SECONDS),
        !fields.has("renew") || flag(fields, "renew"),
        request.isBlank() ? "" : name("request", request));
  }

  /** A request for the next {@code count} free inputs of a lane, or with an empty one of any. */
  public record ClaimOrder(String labeler, int count, int leaseSeconds, String lane) {
    public ClaimOrder(String labeler, int count, int leaseSeconds) {
      this(labeler, count, leaseSeconds, "");
    }
  }

  /**
   * The body of a claim over HTTP.
   *
   * @throws BadRecordException if it is not one
   */
  public static ClaimOrder claimOrder(byte[] body) {
    ObjectNode fields = object(checked(null, body));
    return new ClaimOrder(
        name("labeler", scalar(fields, "labeler")),
        whole(fields, "count", 1, 1, LARGEST_ORDER),
        whole(fields, "leaseSeconds", DEFAULT_LEASE_SECONDS, 1, LONGEST_LEASE_SECONDS),
        scalar(fields, "lane"));
  }

  public static byte @Nullable [] bytesOrNull(@Nullable ByteBuffer buffer) {
    return buffer == null ? null : AvroCodec.array(buffer);
  }

  private static byte[] checked(byte @Nullable [] key, byte @Nullable [] value) {
    if (value == null || value.length == 0) {
      throw new BadRecordException(
          "the value is empty; send a JSON object such as {\"id\":\"42\"}");
    }
    int size = value.length + (key == null ? 0 : key.length);
    if (size > LARGEST_RECORD) {
      throw new BadRecordException(
          "the record has " + size + " bytes; the limit is " + LARGEST_RECORD);
    }
    return value;
  }

  private static String id(String fromValue, byte @Nullable [] key) {
    if (!fromValue.isBlank() || key == null) {
      return name("id", fromValue);
    }
    try {
      return name("id", UTF_8.newDecoder().decode(ByteBuffer.wrap(key)).toString());
    } catch (CharacterCodingException e) {
      throw new BadRecordException(
          "the value has no \"id\" and the key is not UTF-8 text; add an \"id\" field", e);
    }
  }

  /** An id or label as files spell it: trimmed, and "3" for "3.0". */
  private static String name(String field, String text) {
    String name = text.strip();
    if (name.isEmpty()) {
      throw new BadRecordException("the record has no \"" + field + "\"; add the field");
    }
    if (name.length() > LONGEST_NAME || !new String(name.getBytes(UTF_8), UTF_8).equals(name)) {
      throw new BadRecordException(
          "\"" + field + "\" must be valid text of at most " + LONGEST_NAME + " characters");
    }
    return Names.of(name);
  }
}
