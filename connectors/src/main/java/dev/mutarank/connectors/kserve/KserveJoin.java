package dev.mutarank.connectors.kserve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.connectors.Relay;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * Joins the logger's requests and responses, which come in either order. They wait in a topic, so
 * any instance may receive either half, and a restart loses none. Not thread-safe.
 */
public final class KserveJoin implements Relay.Handler {
  private static final String TYPE = "ce-type";
  private static final String REQUEST = "org.kubeflow.serving.inference.request";
  private static final String RESPONSE = "org.kubeflow.serving.inference.response";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Payloads payloads;
  private final boolean requestsOnly;

  /** Per partition, the halves that wait for their other, oldest first. */
  private final Map<Integer, Map<String, ConsumerRecord<String, byte[]>>> waiting = new HashMap<>();

  private final Map<Integer, Long> newest = new HashMap<>();

  public KserveJoin(Payloads payloads, boolean requestsOnly) {
    this.payloads = payloads;
    this.requestsOnly = requestsOnly;
  }

  /**
   * Checks an event, and returns the headers to store its body with.
   *
   * @throws BadRecordException if it is none of the logger's
   */
  public static Headers headersOf(String id, String type) {
    if (!id.matches("[ -~]{1,200}") || !(type.equals(REQUEST) || type.equals(RESPONSE))) {
      throw new BadRecordException(
          "send the headers Ce-Id, and Ce-Type with " + REQUEST + " or " + RESPONSE);
    }
    return new RecordHeaders().add(TYPE, type.getBytes(UTF_8));
  }

  @Override
  public void handle(ConsumerRecord<String, byte[]> half, Relay out) {
    newest.put(half.partition(), half.timestamp());
    Map<String, ConsumerRecord<String, byte[]>> open = waitingIn(half.partition());
    ConsumerRecord<String, byte[]> other = requestsOnly ? null : open.putIfAbsent(half.key(), half);
    if (requestsOnly && isRequest(half)) {
      write(half, Optional.empty(), out);
    } else if (other != null && isRequest(other) != isRequest(half)) {
      open.remove(half.key());
      write(isRequest(half) ? half : other, Optional.of(body(isRequest(half) ? other : half)), out);
    }
  }

  /** Time passes only with the records read, so that lag alone gives up on no half. */
  @Override
  public long settle(int partition, long position, boolean caughtUp, Relay out) {
    long now = caughtUp ? System.currentTimeMillis() : newest.getOrDefault(partition, 0L);
    for (Iterator<ConsumerRecord<String, byte[]>> open = waitingIn(partition).values().iterator();
        open.hasNext(); ) {
      ConsumerRecord<String, byte[]> half = open.next();
      if (now - half.timestamp() < PATIENCE.toMillis()) {
        return half.offset();
      }
      open.remove();
      out.deadLetter(
          half,
          "unmatched",
          "the "
              + (isRequest(half) ? "response" : "request")
              + " of event "
              + half.key()
              + " never came");
    }
    return position;
  }

  @Override
  public void drop(int partition) {
    waiting.remove(partition);
  }

  private Map<String, ConsumerRecord<String, byte[]>> waitingIn(int partition) {
    return waiting.computeIfAbsent(partition, key -> new LinkedHashMap<>());
  }

  private void write(
      ConsumerRecord<String, byte[]> request, Optional<JsonNode> response, Relay out) {
    payloads
        .inputs(request.key(), body(request), response)
        .forEach(row -> out.write(Topic.INPUTS, row.path("id").asText(), row));
  }

  private static JsonNode body(ConsumerRecord<String, byte[]> half) {
    return Json.object(
        new String(Objects.requireNonNullElse(half.value(), new byte[0]), UTF_8),
        "the event's body");
  }

  private static boolean isRequest(ConsumerRecord<String, byte[]> half) {
    return Optional.ofNullable(half.headers().lastHeader(TYPE))
        .filter(type -> REQUEST.equals(new String(type.value(), UTF_8)))
        .isPresent();
  }
}
