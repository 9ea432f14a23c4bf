package dev.mutarank.engine.archive;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Records as the JSON that bundles and rankers store. Only components are written, not helpers such
 * as {@code isPooled}.
 */
public final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  private static final ObjectReader STRICT =
      MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private Json() {}

  public static byte[] bytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T parse(byte[] json, Class<T> type) throws IOException {
    T value = MAPPER.readValue(json, type);
    if (value == null) {
      throw new IOException("it is null");
    }
    return value;
  }

  /**
   * Reads a user's JSON object.
   *
   * @throws BadInputException that names it as {@code what}, if it is anything else
   */
  public static ObjectNode object(String json, String what) {
    try {
      if (STRICT.readTree(json) instanceof ObjectNode object) {
        return object;
      }
      throw new BadInputException(what + " is JSON but not an object; put its fields in braces");
    } catch (JsonProcessingException e) {
      throw new BadInputException(
          what + " is not valid JSON; write one object, with names in double quotes", e);
    }
  }
}
