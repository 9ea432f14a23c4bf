package dev.mutarank.engine.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The header and rows of a table, in one file format. */
sealed interface RowSource permits CsvRows, JsonRows, ParquetRows {
  /** Receives a row's cells, and its line or, in a binary file, its number. */
  @FunctionalInterface
  interface Visitor {
    void row(List<String> cells, long place);
  }

  /** Tells the format by the content, since names mislead. */
  static RowSource of(Path path, Set<String> knownColumns) throws IOException {
    if (ParquetRows.isOne(path)) {
      return ParquetRows.open(path);
    }
    return JsonRows.isOne(path) ? JsonRows.open(path) : CsvRows.open(path, knownColumns);
  }

  List<String> header();

  void forEach(Visitor visitor) throws IOException;

  default boolean hasHeader() {
    return true;
  }

  /** Whether "1,234" is about one. */
  default boolean hasDecimalCommas() {
    return false;
  }

  /** What a row's place counts. */
  default String unit() {
    return "line";
  }
}
