package dev.mutarank.engine.files;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a user's tables name their special columns. The id column's name also holds for files of
 * labels and predictions.
 *
 * @param ignoredColumns columns that are no features
 * @param onBadRow gets the fault of each row that cannot be read, and may throw it
 * @param labelReading turns a cell into its label, where labels are no class names; it may throw a
 *     {@link BadInputException}
 */
public record TableFiles(
    Optional<String> idColumn,
    Optional<String> labelColumn,
    List<String> ignoredColumns,
    Consumer<BadInputException> onBadRow,
    Optional<UnaryOperator<String>> labelReading) {
  static final Consumer<BadInputException> STOP =
      fault -> {
        throw fault;
      };

  public static final TableFiles AS_THEY_ARE =
      new TableFiles(Optional.empty(), Optional.empty(), List.of());

  /** With labels that are class names. */
  public TableFiles(
      Optional<String> idColumn,
      Optional<String> labelColumn,
      List<String> ignoredColumns,
      Consumer<BadInputException> onBadRow) {
    this(idColumn, labelColumn, ignoredColumns, onBadRow, Optional.empty());
  }

  /** A row that cannot be read is an error. */
  public TableFiles(
      Optional<String> idColumn, Optional<String> labelColumn, List<String> ignoredColumns) {
    this(idColumn, labelColumn, ignoredColumns, STOP);
  }

  public TableFiles withBadRowsTo(Consumer<BadInputException> handler) {
    return new TableFiles(idColumn, labelColumn, ignoredColumns, handler, labelReading);
  }

  public TableFiles readingLabels(UnaryOperator<String> reading) {
    return new TableFiles(idColumn, labelColumn, ignoredColumns, onBadRow, Optional.of(reading));
  }

  public TableFiles ignoringOnly(List<String> columns) {
    return new TableFiles(idColumn, labelColumn, columns, onBadRow, labelReading);
  }

  /** A table's rows by id. */
  public record Table(
      CsvFile file,
      OptionalInt id,
      OptionalInt label,
      List<Integer> features,
      Consumer<BadInputException> onBadRow) {
    public Table(CsvFile file, OptionalInt id, OptionalInt label, List<Integer> features) {
      this(file, id, label, features, STOP);
    }

    /** Its first row that can be read. */
    public Optional<CsvFile.Row> first() {
      return file.head(1).stream().findFirst();
    }

    /** How many rows it has, those that cannot be read included. */
    public long count() {
      AtomicLong rows = new AtomicLong();
      file.forEach(row -> rows.incrementAndGet(), fault -> rows.incrementAndGet());
      return rows.get();
    }

    /** The names of the columns that are neither id nor label nor ignored. */
    public List<String> names() {
      return features.stream().map(file.header()::get).toList();
    }

    /** Hands over each row with its id. Without an id column, ids count from 0. */
    public void forEach(BiConsumer<String, CsvFile.Row> action) {
      Set<String> seen = new ObjectOpenHashSet<>();
      forEachAllowingRepeats(
          (name, row) -> {
            if (id.isEmpty() || seen.add(name)) {
              action.accept(name, row);
            } else {
              throw row.fault("id " + quote(name) + " is listed twice; give each row its own");
            }
          });
    }

    /** A row that is skipped still has its number. */
    public void forEachAllowingRepeats(BiConsumer<String, CsvFile.Row> action) {
      AtomicLong count = new AtomicLong();
      file.forEach(
          row -> {
            String name =
                id.isPresent() ? row.name(id.getAsInt()) : String.valueOf(count.getAndIncrement());
            if (name.isEmpty()) {
              onBadRow.accept(
                  row.fault(
                      "column "
                          + quote(file.header().get(id.getAsInt()))
                          + " is empty; fill it in or remove the row"));
            } else {
              action.accept(name, row);
            }
          },
          fault -> {
            count.incrementAndGet();
            onBadRow.accept(fault);
          });
    }

    /** The row's features as a JSON object of texts. */
    public ObjectNode fields(CsvFile.Row row) {
      ObjectNode fields = JsonNodeFactory.instance.objectNode();
      features.forEach(column -> fields.put(file.header().get(column), row.value(column)));
      return fields;
    }
  }

  /** Opens a table. {@code expected} helps to find its header below a title. */
  public Table open(Path path, Collection<String> expected) {
    CsvFile file =
        CsvFile.open(
            path,
            Stream.of(idNames(), List.of(labelColumn.orElse("label")), expected)
                .flatMap(Collection::stream)
                .toList());
    OptionalInt id = idOf(file);
    OptionalInt label =
        file.column(Stream.concat(labelColumn.stream(), Stream.of("label")).toList());
    Set<String> skipped = new HashSet<>(IdFile.INDEX_COLUMNS);
    ignoredColumns.forEach(name -> skipped.add(CsvFile.key(name)));
    List<Integer> features =
        IntStream.range(0, file.header().size())
            .filter(
                i ->
                    i != id.orElse(-1)
                        && i != label.orElse(-1)
                        && !skipped.contains(CsvFile.key(file.header().get(i))))
            .boxed()
            .toList();
    Set<String> names = new HashSet<>();
    for (int column : features) {
      if (!names.add(file.header().get(column))) {
        throw new BadInputException(
            path + " has two columns named " + quote(file.header().get(column)) + "; keep one");
      }
    }
    return new Table(file, id, label, features, onBadRow);
  }

  /** For a table of inputs: it must have the id column that the user named, or else is numbered. */
  public void check(Table table, Path path, Progress progress) {
    if (idColumn.isPresent() && table.file().column(List.of(idColumn.get())).isEmpty()) {
      throw new BadInputException(
          path + " has no column " + quote(idColumn.get()) + "; correct --id-column");
    }
    if (table.id().isEmpty()) {
      progress.note(path + " has no id column, so ids count from 0");
    }
  }

  /**
   * Labels or predictions without ids go by row number, which means another row wherever the
   * table's own ids are other numbers.
   */
  public void requireJoin(Table table, Path path, Path other) {
    CsvFile file = CsvFile.open(other, idNames());
    if (table.id().isEmpty()
        || idOf(file).isPresent()
        || (!file.hasHeader() && file.header().size() == 2)) {
      return;
    }

    AtomicLong place = new AtomicLong();
    table.forEachAllowingRepeats(
        (id, row) -> {
          if (!id.equals(String.valueOf(place.getAndIncrement()))) {
            throw new BadInputException(
                "%s has no ids, but %s has its own, so their rows may not meet; add the id column to both, or name it with --id-column"
                    .formatted(other, path));
          }
        });
  }

  OptionalInt idOf(CsvFile file) {
    OptionalInt named = file.column(idColumn.stream().toList());
    return named.isPresent() ? named : IdFile.idColumn(file);
  }

  private List<String> idNames() {
    return Stream.concat(idColumn.stream(), IdFile.ID_COLUMNS.stream()).toList();
  }
}
