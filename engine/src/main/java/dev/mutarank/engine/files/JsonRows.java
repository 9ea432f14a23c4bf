package dev.mutarank.engine.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;

/** JSON objects, one a line or all in one list. The header is every name that any of them has. */
record JsonRows(Path path, List<String> header) implements RowSource {
  private static final int PEEK = 256;
  private static final Pattern START = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*[\"}]");
  private static final ObjectReader READER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxStringLength(CsvDialect.LONGEST_CELL)
                          .build())
                  .build())
          .enable(com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build()
          .readerFor(JsonNode.class);

  static boolean isOne(Path path) throws IOException {
    try (BufferedReader text = TextFile.open(path)) {
      CharBuffer start = CharBuffer.allocate(PEEK);
      return text.read(start) > 0 && START.matcher(start.flip()).lookingAt();
    }
  }

  static JsonRows open(Path path) throws IOException {
    Set<String> names = new LinkedHashSet<>();
    read(path, (object, line) -> object.fieldNames().forEachRemaining(names::add));
    if (names.isEmpty()) {
      throw new BadInputException(path + " holds only empty objects; give each row its fields");
    }
    return new JsonRows(path, List.copyOf(names));
  }

  @Override
  public void forEach(Visitor visitor) throws IOException {
    read(
        path,
        (object, line) ->
            visitor.row(
                header.stream().map(name -> JsonLines.cell(object.path(name))).toList(), line));
  }

  private static void read(Path path, ObjLongConsumer<JsonNode> visitor) throws IOException {
    try (BufferedReader text = TextFile.open(path);
        MappingIterator<JsonNode> objects = READER.readValues(text)) {
      while (objects.hasNextValue()) {
        long line = objects.getParser().currentTokenLocation().getLineNr();
        if (!(objects.nextValue() instanceof ObjectNode object)) {
          throw new BadInputException(
              path + " line " + line + ": this is no JSON object; write one object per row");
        }
        visitor.accept(object, line);
      }
    } catch (JsonProcessingException e) {
      String near = e.getLocation() == null ? "" : " near line " + e.getLocation().getLineNr();
      throw new BadInputException(
          path
              + " is not valid JSON"
              + near
              + ", or has a value past 128 million characters; write one whole object a line",
          e);
    }
  }
}
