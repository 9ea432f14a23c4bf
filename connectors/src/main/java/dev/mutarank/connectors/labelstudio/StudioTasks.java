package dev.mutarank.connectors.labelstudio;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.LabelRecord;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Converts between our items and labels and Label Studio's tasks and annotations. */
public final class StudioTasks {
  private static final String ID = "input_id";

  private StudioTasks() {}

  /**
   * The labels in a webhook's body. One that does not name its input is left to the next poll.
   *
   * @throws BadInputException if the body is not JSON
   */
  public static List<LabelRecord> ofWebhook(String body) {
    ObjectNode event = Json.object(body, "the webhook's body");
    Map<Long, String> ids = new HashMap<>();
    items(event.path("task")).forEach(task -> ids.put(task.path("id").asLong(), idOf(task)));
    return event.path("action").asText().matches("ANNOTATIONS?_(CREATED|UPDATED)")
        ? items(event.path("annotation"))
            .flatMap(one -> label(ids.getOrDefault(one.path("task").asLong(), ""), one).stream())
            .toList()
        : List.of();
  }

  /** Empty for a task that is not ours. */
  static String idOf(JsonNode task) {
    return task.path("data").path(ID).asText("");
  }

  /** An annotation that was cancelled or has no choice is a skip. */
  static Optional<LabelRecord> label(String id, JsonNode annotation) {
    String choice =
        annotation
            .path("result")
            .valueStream()
            .map(result -> result.at("/value/choices/0").asText(""))
            .filter(text -> !text.isBlank())
            .findFirst()
            .orElse("");
    boolean skipped = annotation.path("was_cancelled").asBoolean() || choice.isEmpty();
    JsonNode user = annotation.path("completed_by");
    String author = "label-studio/" + (user.isObject() ? user.path("id") : user).asText("");
    return Optional.of(id)
        .filter(name -> !name.isEmpty())
        .map(
            name ->
                new LabelRecord(name, skipped ? "" : choice, skipped, author, time(annotation)));
  }

  /** An audit item shows nothing of the model. Label Studio serves the lowest score first. */
  static ObjectNode task(StudioSync.Item item) {
    Priority place = item.place();
    ObjectNode task = JsonNodeFactory.instance.objectNode();
    task.putObject("data")
        .put(ID, place.id())
        .put("text", item.text())
        .put("reason", place.audit() ? "" : place.reason());
    if (!place.audit()) {
      task.putArray("predictions")
          .addObject()
          .put("model_version", "mutarank")
          .put("score", 1 - place.score())
          .putArray("result")
          .addObject()
          .put("from_name", "label")
          .put("to_name", "text")
          .put("type", "choices")
          .putObject("value")
          .putArray("choices")
          .add(place.predicted());
    }
    return task;
  }

  private static long time(JsonNode annotation) {
    try {
      return OffsetDateTime.parse(annotation.path("updated_at").asText())
          .toInstant()
          .toEpochMilli();
    } catch (DateTimeParseException e) {
      return 0;
    }
  }

  private static Stream<JsonNode> items(JsonNode oneOrList) {
    return oneOrList.isArray()
        ? oneOrList.valueStream()
        : Stream.of(oneOrList).filter(JsonNode::isObject);
  }
}
