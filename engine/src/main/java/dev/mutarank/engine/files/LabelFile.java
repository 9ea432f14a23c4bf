package dev.mutarank.engine.files;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The labels of an {@code id,label} file, or of an array in the order of its inputs.
 *
 * @param byId each id's label, in file order; "3.0" is already "3"
 */
public record LabelFile(Path path, Map<String, String> byId) {
  private static final List<String> LABEL_COLUMNS = List.of("label", "class", "y");

  /** Reads the file. A row with an empty or NaN label is an unlabeled input and is left out. */
  public static LabelFile read(Path path) {
    return read(path, TableFiles.AS_THEY_ARE);
  }

  /** As above, with the user's own column names. Without an id column, ids count from 0. */
  public static LabelFile read(Path path, TableFiles names) {
    return ArrayFile.find(path)
        .map(
            array ->
                new LabelFile(
                    path, names.labelReading().map(array::labels).orElseGet(array::labels)))
        .orElseGet(() -> readTable(path, names));
  }

  /** Refuses labels that are numbers or lists of tags, rather than classes. */
  public LabelFile requireClasses() {
    LabelShape.check(path, byId.values());
    return this;
  }

  /** Whether a table has a column of labels, or must have one because the user named it. */
  public static boolean isIn(CsvFile table, TableFiles names) {
    return columnIn(table, names).isPresent();
  }

  /** The name of a table's column of labels, if it has one. */
  public static Optional<String> columnIn(CsvFile table, TableFiles names) {
    return names
        .labelColumn()
        .or(() -> table.column(LABEL_COLUMNS).stream().mapToObj(table.header()::get).findFirst());
  }

  /** Empty for an unlabeled input. */
  private static String labelOf(CsvFile.Row row, int column, TableFiles names) {
    String name = row.name(column);
    if (name.isEmpty() || Set.of("NaN", "nan", "?").contains(name)) {
      return "";
    }
    try {
      return names.labelReading().map(reading -> reading.apply(row.amount(column))).orElse(name);
    } catch (BadInputException e) {
      throw row.fault(String.valueOf(e.getMessage()));
    }
  }

  private static LabelFile readTable(Path path, TableFiles names) {
    CsvFile file =
        CsvFile.open(
            path,
            Stream.concat(
                    Stream.of("id", "label"),
                    Stream.concat(names.idColumn().stream(), names.labelColumn().stream()))
                .toList());
    List<String> labelNames =
        Stream.concat(names.labelColumn().stream(), LABEL_COLUMNS.stream()).toList();
    if (file.hasHeader() && file.column(labelNames).isEmpty() && file.header().size() > 2) {
      throw new BadInputException(
          "%s has no %s column; its header is %s. Name the column with --label-column, or give a file of id,label as --labels"
              .formatted(path, quote(labelNames.get(0)), quote(String.join(",", file.header()))));
    }
    int labelColumn = file.requiredColumn(labelNames, 1, 2);
    int idColumn =
        names
            .idOf(file)
            .orElseGet(
                () ->
                    file.hasHeader() && file.header().size() != 2
                        ? -1
                        : file.requiredColumn(IdFile.ID_COLUMNS, 0, 2));
    Map<String, String> labels = new LinkedHashMap<>();
    OptionalInt ids = idColumn < 0 ? OptionalInt.empty() : OptionalInt.of(idColumn);
    new TableFiles.Table(file, ids, OptionalInt.of(labelColumn), List.of(), names.onBadRow())
        .forEachAllowingRepeats(
            (id, row) -> {
              String label = labelOf(row, labelColumn, names);
              String earlier = label.isEmpty() ? null : labels.putIfAbsent(id, label);
              if (earlier != null && !earlier.equals(label)) {
                throw row.fault(
                    "id %s is labeled both %s and %s; keep one"
                        .formatted(quote(id), quote(earlier), quote(label)));
              }
            });
    return new LabelFile(path, Collections.unmodifiableMap(labels));
  }
}
