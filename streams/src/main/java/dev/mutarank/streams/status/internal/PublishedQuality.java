package dev.mutarank.streams.status.internal;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.quality.Quality;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The windows of the quality topic, which is far less to read than what they were made from. */
final class PublishedQuality {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private PublishedQuality() {}

  static List<Quality> windows(Peek peek) {
    Map<String, byte[]> latest = new LinkedHashMap<>();
    peek.readLast(
        Topic.QUALITY, Long.MAX_VALUE, record -> latest.put(record.key(), record.value()));
    return latest.values().stream()
        .filter(Objects::nonNull)
        .flatMap(PublishedQuality::decode)
        .toList();
  }

  /** A record that is no window is passed over. Alarms need none of a window's figures in full. */
  private static Stream<Quality> decode(byte[] record) {
    try {
      return MAPPER.readTree(record) instanceof ObjectNode window
              && window.hasNonNull("drift")
              && window.hasNonNull("modelVersion")
          ? Stream.of(MAPPER.treeToValue(window.without("standing"), Quality.class))
          : Stream.empty();
    } catch (IOException e) {
      return Stream.empty();
    }
  }
}
