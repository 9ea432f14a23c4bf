package dev.mutarank.connectors.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.connectors.Peer;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads Confluent-framed Avro, with the schemas that a registry gives. Not thread-safe. */
public final class SchemaRegistry {
  static final String HEADER = "__value_schema_id";

  private static final int DEEPEST_REFERENCE = 20;

  private final Peer peer;
  private final String authorization;
  private final Map<String, Schema> schemas = new HashMap<>();

  /** {@code credentials} are "user:password", a bearer token, or empty. */
  public SchemaRegistry(Peer peer, String credentials) {
    this.peer = peer;
    authorization =
        credentials.isEmpty()
            ? ""
            : credentials.contains(":")
                ? "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8))
                : "Bearer " + credentials;
    // Loading the codec caps the lengths that any Avro record may claim.
    requireNonNull(AvroCodec.INPUT);
  }

  static boolean isFramed(byte[] value) {
    return value.length > 0 && (value[0] == 0 || value[0] == 1);
  }

  /**
   * The record as plain JSON. The schema's id is in {@code header} if there is one, and else starts
   * the value.
   *
   * @throws BadRecordException if the bytes or the id are wrong
   * @throws PeerException if the registry does not say
   */
  JsonNode decode(byte[] value, byte @Nullable [] header) {
    ByteBuffer body = ByteBuffer.wrap(value);
    Schema schema = schemaAt(path(header == null ? body : ByteBuffer.wrap(header)));
    try {
      Object datum =
          new GenericDatumReader<>(schema)
              .read(
                  null,
                  DecoderFactory.get()
                      .binaryDecoder(value, body.position(), body.remaining(), null));
      return Json.parse(GenericData.get().toString(datum).getBytes(UTF_8), JsonNode.class);
    } catch (IOException | RuntimeException e) {
      throw new BadRecordException("the value is not whole Avro of its schema", e);
    }
  }

  private static String path(ByteBuffer id) {
    try {
      return id.get() == 0
          ? "/schemas/ids/" + id.getInt()
          : "/schemas/guids/" + new UUID(id.getLong(), id.getLong());
    } catch (BufferUnderflowException e) {
      throw new BadRecordException("the schema id is cut short", e);
    }
  }

  private Schema schemaAt(String path) {
    return schemas.computeIfAbsent(
        path, key -> parse(key, new Schema.Parser(), new HashSet<>(), 0));
  }

  private Schema parse(String path, Schema.Parser parser, Set<String> seen, int depth) {
    Peer.Answer answer = peer.call(path, authorization, Optional.empty());
    if (answer.status() == 404 && answer.body().path("error_code").asInt() == 40403) {
      throw new BadRecordException("the registry has no schema at " + path);
    }
    JsonNode entry = peer.require(answer);
    if (!entry.path("schemaType").asText("AVRO").equals("AVRO") || depth > DEEPEST_REFERENCE) {
      throw new BadRecordException("the schema at " + path + " is not Avro, or nests too deeply");
    }
    for (JsonNode reference : entry.path("references")) {
      String subject =
          URLEncoder.encode(reference.path("subject").asText(), UTF_8).replace("+", "%20");
      String other = "/subjects/" + subject + "/versions/" + reference.path("version").asInt();
      if (seen.add(other)) {
        parse(other, parser, seen, depth + 1);
      }
    }
    try {
      return parser.parse(entry.path("schema").asText());
    } catch (org.apache.avro.AvroRuntimeException e) {
      throw new BadRecordException("the schema at " + path + " is not valid Avro", e);
    }
  }
}
