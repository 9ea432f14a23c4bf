package dev.mutarank.connectors.kserve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.schemas.BadRecordException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads the bodies of inference requests and responses, in protocol v1 or v2.
 *
 * @param columns name the cells of a tensor that has more than one per row
 * @param output the name of the tensor of probabilities, or empty for the first of real numbers
 */
public record Payloads(List<String> columns, String output) {
  /** One input per row, with its prediction if there is a response. */
  List<ObjectNode> inputs(String event, JsonNode request, Optional<JsonNode> response) {
    List<ObjectNode> rows =
        request.has("instances")
            ? request.get("instances").valueStream().map(this::instance).toList()
            : tensors(request.path("inputs"));
    if (rows.isEmpty()) {
      throw new BadRecordException("the request has no rows under \"inputs\" or \"instances\"");
    }
    List<JsonNode> predictions =
        response.map(body -> predictions(body, rows.size())).orElse(List.of());
    for (int i = 0; i < rows.size(); i++) {
      ObjectNode row = rows.get(i);
      if (!row.hasNonNull("id")) {
        row.put("id", event + "/" + i);
      }
      if (response.isPresent()) {
        row.set(Prediction.FIELD, predictions.get(i));
        response
            .map(body -> body.get("model_version"))
            .ifPresent(version -> row.set("modelVersion", version));
      }
    }
    return rows;
  }

  private ObjectNode instance(JsonNode instance) {
    if (instance instanceof ObjectNode named) {
      return named;
    }
    ObjectNode row = JsonNodeFactory.instance.objectNode();
    addByPlace(flatten(instance).toList(), row);
    return row;
  }

  private List<ObjectNode> tensors(JsonNode inputs) {
    int count =
        (int) Math.min(inputs.at("/0/shape/0").asLong(), flatten(inputs.at("/0/data")).count());
    List<ObjectNode> rows =
        Stream.generate(JsonNodeFactory.instance::objectNode).limit(Math.max(0, count)).toList();
    List<List<JsonNode>> unnamed =
        Stream.<List<JsonNode>>generate(ArrayList::new).limit(rows.size()).toList();
    for (JsonNode input : rows.isEmpty() ? MissingNode.getInstance() : inputs) {
      List<List<JsonNode>> cells = split(input, rows.size());
      for (int i = 0; i < rows.size(); i++) {
        ObjectNode row = rows.get(i);
        if (cells.get(i).size() == 1) {
          row.set(input.path("name").asText(), cells.get(i).get(0));
        } else {
          unnamed.get(i).addAll(cells.get(i));
        }
      }
    }
    IntStream.range(0, rows.size())
        .filter(i -> !unnamed.get(i).isEmpty())
        .forEach(i -> addByPlace(unnamed.get(i), rows.get(i)));
    return rows;
  }

  /** The cells must be exactly the columns that the row lacks, or they would slip into others. */
  private void addByPlace(List<JsonNode> cells, ObjectNode row) {
    List<String> names = columns.stream().filter(name -> !row.has(name)).toList();
    if (cells.size() != names.size()) {
      throw new BadRecordException(
          "a row has %d cells for %d columns; list them with --kserve-columns"
              .formatted(cells.size(), names.size()));
    }
    IntStream.range(0, cells.size()).forEach(i -> row.set(names.get(i), cells.get(i)));
  }

  private List<JsonNode> predictions(JsonNode response, int rows) {
    if (response.has("predictions")) {
      if (response.get("predictions").size() != rows) {
        throw new BadRecordException("the response has not one prediction per row");
      }
      return response.get("predictions").valueStream().toList();
    }
    JsonNode tensor =
        response
            .path("outputs")
            .valueStream()
            .filter(one -> output.isEmpty() || one.path("name").asText().equals(output))
            .min(Comparator.comparing(one -> !one.path("datatype").asText().startsWith("FP")))
            .orElseThrow(
                () ->
                    new BadRecordException(
                        "the response has no output"
                            + (output.isEmpty() ? "" : " named " + output)));
    return split(tensor, rows).stream()
        .map(
            cells ->
                cells.size() == 1
                    ? cells.get(0)
                    : JsonNodeFactory.instance.arrayNode().addAll(cells))
        .toList();
  }

  private static List<List<JsonNode>> split(JsonNode tensor, int rows) {
    List<JsonNode> cells = flatten(tensor.path("data")).toList();
    if (cells.isEmpty() || cells.size() % rows != 0) {
      throw new BadRecordException(
          "a tensor's data does not fill its " + rows + " rows; binary tensors are not read");
    }
    int width = cells.size() / rows;
    return IntStream.range(0, rows)
        .mapToObj(row -> cells.subList(row * width, (row + 1) * width))
        .toList();
  }

  private static Stream<JsonNode> flatten(JsonNode data) {
    return data.isContainerNode() || data.isMissingNode()
        ? data.valueStream().flatMap(Payloads::flatten)
        : Stream.of(data);
  }
}
