package dev.mutarank.connectors.bridge;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.streams.kafka.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says where our fields are in a team's records. A path is names and list positions joined by dots,
 * or a JSON pointer. Only what it names is passed on.
 *
 * @param own the paths of id, prediction, modelVersion, or of label, author and time
 * @param all the path of an object whose every field is a feature, if there is one
 * @param fields features by their new names
 * @param drop paths that are removed before anything else
 */
public record Mapping(
    Map<String, JsonPointer> own,
    Optional<JsonPointer> all,
    Map<String, JsonPointer> fields,
    List<JsonPointer> drop) {
  private static final List<String> OWN =
      List.of("id", "prediction", "modelVersion", "label", "author", "time");

  public static Mapping read(Path file) {
    try {
      return parse(Json.object(Files.readString(file).replace("\uFEFF", ""), "the mapping"));
    } catch (IOException e) {
      throw BadInputException.cannot("read", file, e);
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }

  static Mapping parse(ObjectNode json) {
    Map<String, JsonPointer> own = new LinkedHashMap<>();
    Map<String, JsonPointer> fields = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> part : json.properties()) {
      if (OWN.contains(part.getKey())) {
        own.put(part.getKey(), pointer(part.getValue()));
      } else if (!(part.getKey().equals("all")
          || (part.getKey().equals("fields") && part.getValue().isObject())
          || (part.getKey().equals("drop") && part.getValue().isArray()))) {
        throw new BadInputException(
            "%s is not understood; use paths under %s and all, an object under fields, and a list under drop"
                .formatted(BadInputException.quote(part.getKey()), String.join(", ", OWN)));
      }
    }
    if (json.path("drop").valueStream().anyMatch(path -> path.asText().isEmpty())) {
      throw new BadInputException("a path under drop is empty; name the field");
    }
    json.path("fields")
        .properties()
        .forEach(field -> fields.put(field.getKey(), pointer(field.getValue())));
    return new Mapping(
        own,
        Optional.ofNullable(json.get("all")).map(Mapping::pointer),
        fields,
        json.path("drop").valueStream().map(Mapping::pointer).toList());
  }

  /** A mapping with a label is for labels. */
  public Topic target() {
    return own.containsKey("label") ? Topic.LABELS : Topic.INPUTS;
  }

  /** Without a path for the id, it is the record's {@code key}. */
  ObjectNode apply(JsonNode record, String key) {
    for (JsonPointer path : drop) {
      JsonNode parent = record.at(path.head());
      if (parent instanceof ObjectNode object) {
        object.remove(path.last().getMatchingProperty());
      } else if (parent instanceof ArrayNode list && !record.at(path).isMissingNode()) {
        list.setNull(path.last().getMatchingIndex());
      }
    }
    ObjectNode mapped = JsonNodeFactory.instance.objectNode();
    all.ifPresent(
        path ->
            record
                .at(path)
                .properties()
                .forEach(field -> mapped.set(field.getKey(), field.getValue())));
    if (!own.containsKey("id") && key.matches("(?s).*[\\p{Cc}\\uFFFD].*")) {
      throw new BadRecordException("the key is not text; give the mapping a path for the id");
    }
    mapped.put("id", own.containsKey("id") ? "" : key);
    Stream.concat(fields.entrySet().stream(), own.entrySet().stream())
        .filter(field -> !record.at(field.getValue()).isMissingNode())
        .forEach(field -> mapped.set(field.getKey(), record.at(field.getValue())));
    if (mapped.path("id").asText("").isBlank()) {
      throw new BadRecordException(
          "the record has no id at "
              + own.getOrDefault("id", JsonPointer.compile("/(its key)"))
              + "; check the mapping");
    }
    return mapped;
  }

  private static JsonPointer pointer(JsonNode path) {
    if (!path.isTextual()) {
      throw new BadInputException(
          BadInputException.quote(path.toString())
              + " is no path; write one like \"customer.age\"");
    }
    String text = path.asText();
    return JsonPointer.compile(
        text.isEmpty() || text.startsWith("/")
            ? text
            : "/" + text.replace("~", "~0").replace("/", "~1").replace('.', '/'));
  }
}
