package dev.mutarank.engine.files;

import static dev.mutarank.engine.BadInputException.quote;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The labels of an {@code id,label} file.
 *
 * @param byId each id's label, in file order; "3.0" is already "3"
 */
public record LabelFile(Path path, Map<String, String> byId) {
  private static final List<String> LABEL_COLUMNS = List.of("label", "class", "y");

  /** Reads the file. A row with an empty or NaN label is an unlabeled input and is left out. */
  public static LabelFile read(Path path) {
    CsvFile file = CsvFile.open(path, List.of("id", "label"));
    int labelColumn = file.requiredColumn(LABEL_COLUMNS, 1, 2);
    int idColumn =
        IdFile.idColumn(file).orElseGet(() -> file.requiredColumn(IdFile.ID_COLUMNS, 0, 2));
    Map<String, String> labels = new LinkedHashMap<>();
    file.forEach(
        row -> {
          String id = IdFile.id(row, idColumn);
          String label = Numbers.wholeForm(CsvOutput.unescape(row.text(labelColumn)));
          String earlier =
              label.isEmpty() || label.equals("NaN") || label.equals("nan")
                  ? null
                  : labels.putIfAbsent(id, label);
          if (earlier != null && !earlier.equals(label)) {
            throw row.fault(
                "id %s is labeled both %s and %s; keep one"
                    .formatted(quote(id), quote(earlier), quote(label)));
          }
        });
    return new LabelFile(path, Collections.unmodifiableMap(labels));
  }
}
