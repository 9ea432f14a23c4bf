package dev.mutarank.engine.files;

import dev.mutarank.engine.BadInputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A model's own outputs: an id and one column per class, in the model's order.
 *
 * @param columns the class columns' names
 */
public record ProbabilityFile(Path path, List<String> columns, Map<String, float[]> byId) {

  /** Reads the file. Without an id column, ids count from 0. */
  public static ProbabilityFile read(Path path) {
    CsvFile file = CsvFile.open(path, IdFile.ID_COLUMNS);
    OptionalInt idColumn = IdFile.idColumn(file);
    int[] columns =
        IntStream.range(0, file.header().size())
            .filter(i -> i != idColumn.orElse(-1) && !file.header().get(i).isEmpty())
            .toArray();
    Map<String, float[]> rows = new LinkedHashMap<>();
    file.forEach(
        row -> {
          float[] values = new float[columns.length];
          for (int i = 0; i < columns.length; i++) {
            values[i] = row.number(columns[i]);
          }
          rows.put(
              idColumn.isPresent()
                  ? IdFile.id(row, idColumn.getAsInt())
                  : String.valueOf(rows.size()),
              values);
        });
    if (rows.isEmpty()) {
      throw new BadInputException(
          path + " has no rows; it needs an id and one probability per class");
    }
    return new ProbabilityFile(
        path, Arrays.stream(columns).mapToObj(file.header()::get).toList(), rows);
  }
}
