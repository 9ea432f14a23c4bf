package dev.mutarank.relations;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/**
 * A function of the corpus.
 *
 * @param family shared by the functions that must stay in one fold
 * @param holds by execution; a relation that could not be tested is absent
 */
record Example(
    String library, String name, String family, Map<Relation, Boolean> holds, CodeGraph graph) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The corpus that ships with mutarank. */
  static List<Example> corpus() {
    try (InputStream in = requireNonNull(Example.class.getResourceAsStream("corpus.jsonl"))) {
      return JSON.readerFor(Example.class).<Example>readValues(in).readAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Example inOwnFamily() {
    return new Example(library, name, name, holds, graph);
  }

  String toJson() {
    return JSON.valueToTree(this).toString();
  }
}
