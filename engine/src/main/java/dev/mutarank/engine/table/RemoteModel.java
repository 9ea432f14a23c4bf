package dev.mutarank.engine.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.tensor.Compute;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A model behind an Open Inference Protocol v2 endpoint.
 *
 * @param url such as {@code http://host/v2/models/name}
 * @param datatypes per port, as the protocol names them
 * @param output the name of the probabilities, or empty for the first output of real numbers
 * @param flat the ports that take a list, and not a table of one column
 */
public record RemoteModel(
    String url, List<Port> ports, List<String> datatypes, Set<String> flat, String output)
    implements TableModel {
  private static final int BATCH = 256;

  /**
   * Asks the endpoint what it takes. One that does not say gets all columns as one table of
   * numbers.
   */
  static RemoteModel describe(String address, String output) {
    String url = address.replaceFirst("(/infer)?/*$", "");
    List<JsonNode> inputs = new Endpoint(url).get().path("inputs").valueStream().toList();
    if (inputs.isEmpty()) {
      return new RemoteModel(
          url, List.of(new Port("input", false, -1)), List.of("FP32"), Set.of(), output);
    }
    return new RemoteModel(
        url,
        inputs.stream()
            .map(
                input ->
                    new Port(
                        input.path("name").asText(),
                        input.path("datatype").asText().equals("BYTES"),
                        input.path("shape").path(1).asInt(1)))
            .toList(),
        inputs.stream().map(input -> input.path("datatype").asText()).toList(),
        inputs.stream()
            .filter(input -> input.path("shape").size() == 1)
            .map(input -> input.path("name").asText())
            .collect(Collectors.toCollection(TreeSet::new)),
        output);
  }

  @Override
  public List<String> classes() {
    return List.of();
  }

  @Override
  public boolean isDear() {
    return true;
  }

  @Override
  public Runner open(Columns columns, Compute compute) {
    Endpoint endpoint = new Endpoint(url);
    return rows -> {
      List<double[]> outputs = new ArrayList<>();
      for (int start = 0; start < rows.size(); start += BATCH) {
        // JSON has no NaN.
        List<TableRow> batch =
            rows.subList(start, Math.min(rows.size(), start + BATCH)).stream()
                .map(columns::filled)
                .toList();
        outputs.addAll(scores(endpoint.post("/infer", request(batch, columns)), batch.size()));
      }
      return outputs;
    };
  }

  private ObjectNode request(List<TableRow> rows, Columns columns) {
    ObjectNode request = JsonNodeFactory.instance.objectNode();
    int first = 0;
    for (int index = 0; index < ports.size(); index++) {
      Port port = ports.get(index);
      int width = port.width() < 0 ? columns.size() - first : port.width();
      ObjectNode input =
          request
              .withArrayProperty("inputs")
              .addObject()
              .put("name", port.name())
              .put("datatype", datatypes.get(index));
      ArrayNode shape = input.putArray("shape").add(rows.size());
      if (!flat.contains(port.name())) {
        shape.add(width);
      }
      for (TableRow row : rows) {
        for (int column = first; column < first + width; column++) {
          add(
              input.withArrayProperty("data"),
              datatypes.get(index),
              row.text(column, columns.get(column)),
              row.values()[column]);
        }
      }
      first += width;
    }
    if (!output.isEmpty()) {
      request.putArray("outputs").addObject().put("name", output);
    }
    return request;
  }

  private static void add(ArrayNode data, String datatype, String text, double value) {
    switch (datatype) {
      case "BYTES" -> data.add(text);
      case "BOOL" -> data.add(value != 0);
      case "FP16", "FP32", "FP64" -> data.add(value);
      default -> data.add(Math.round(value));
    }
  }

  private List<double[]> scores(JsonNode response, int rows) {
    double[] all =
        response
            .path("outputs")
            .valueStream()
            .filter(
                one ->
                    output.isEmpty()
                        ? one.path("datatype").asText().startsWith("FP")
                        : one.path("name").asText().equals(output))
            .limit(1)
            .flatMap(one -> flatten(one.path("data")))
            .mapToDouble(value -> value.asDouble(Double.NaN))
            .toArray();
    if (all.length == 0 || all.length % rows != 0) {
      throw new BadInputException(
          url
              + " gave no probabilities for each row; name the output that holds them with --model-output, such as predict_proba");
    }
    int width = all.length / rows;
    return IntStream.range(0, rows)
        .mapToObj(row -> Arrays.copyOfRange(all, row * width, (row + 1) * width))
        .toList();
  }

  private static Stream<JsonNode> flatten(JsonNode data) {
    return data.isArray() ? data.valueStream().flatMap(RemoteModel::flatten) : Stream.of(data);
  }
}
