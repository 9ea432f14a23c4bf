package dev.mutarank.engine.files;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.schemas.internal.Names;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table in a file. Every file reader goes through here, so all of them accept JSON Lines, Parquet
 * and Excel, other separators and encodings, gzip, titles above the header, blank rows and any
 * letter case.
 */
public final class CsvFile {

  private final Path path;
  private final Map<Integer, Boolean> showsCommas = new ConcurrentHashMap<>();
  private final RowSource rows;
  private final List<String> header;
  private final List<String> keys;

  private CsvFile(Path path, RowSource rows) {
    this.path = path;
    this.rows = rows;
    header = rows.header();
    keys = header.stream().map(CsvFile::key).toList();
  }

  /** Finds the header, which is the first row to hold one of {@code knownColumns} if any does. */
  public static CsvFile open(Path path, Collection<String> knownColumns) {
    if (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path)) {
      throw new BadInputException(
          path + " is a pipe or device, which cannot be read twice; save it to a file");
    }
    try {
      Set<String> known = knownColumns.stream().map(CsvFile::key).collect(Collectors.toSet());
      return new CsvFile(path, RowSource.of(path, known));
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  /** Whether the path is a folder that holds one table, in several Parquet files. */
  public static boolean isFolderOfParts(Path path) {
    try {
      return Files.isDirectory(path) && !ParquetFiles.at(path).isEmpty();
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  /** The column names; "0", "1" and so on where the file has no header. */
  public List<String> header() {
    return header;
  }

  public boolean hasHeader() {
    return rows.hasHeader();
  }

  /** The first of {@code names} that the header holds, in any case and spacing. */
  public OptionalInt column(List<String> names) {
    for (String name : names) {
      String wanted = key(name);
      int[] found =
          IntStream.range(0, header.size()).filter(i -> keys.get(i).equals(wanted)).toArray();
      if (found.length > 1) {
        throw new BadInputException(path + " has two columns named " + quote(name) + "; keep one");
      }
      if (found.length == 1) {
        return OptionalInt.of(found[0]);
      }
    }
    return OptionalInt.empty();
  }

  /**
   * Like {@link #column}, but a file without a header must have {@code width} columns, and has it
   * at {@code position}.
   */
  public int requiredColumn(List<String> names, int position, int width) {
    if (!hasHeader()) {
      if (header.size() != width) {
        throw new BadInputException(
            "%s has no header, and %d cells a row where %d are expected; put one record on each row (transpose an edge_index), or name the columns"
                .formatted(path, header.size(), width));
      }
      return position;
    }
    return column(names)
        .orElseThrow(
            () ->
                new BadInputException(
                    "%s has no %s column; its header is %s. Add or rename the column"
                        .formatted(path, quote(names.get(0)), quote(String.join(",", header)))));
  }

  /** Hands over each data row, in order. */
  public void forEach(Consumer<Row> action) {
    forEach(action, TableFiles.STOP);
  }

  /**
   * As above. {@code onBadRow} gets the fault of each row that cannot be split into the header's
   * cells, and may throw it.
   */
  public void forEach(Consumer<Row> action, Consumer<BadInputException> onBadRow) {
    try {
      rows.forEach(
          new RowSource.Visitor() {
            @Override
            public void row(List<String> cells, long place) {
              if (IntStream.range(header.size(), cells.size())
                  .allMatch(i -> CsvDialect.clean(cells.get(i)).isEmpty())) {
                action.accept(new Row(cells, place));
              } else {
                broken(
                    "has %d cells but the header has %d; quote cells that hold the separator"
                        .formatted(cells.size(), header.size()),
                    place);
              }
            }

            @Override
            public void broken(String problem, long place) {
              onBadRow.accept(new Row(List.of(), place).fault(problem));
            }
          });
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  /** The first rows that can be read. The rest of the file is not looked at. */
  public List<Row> head(int count) {
    List<Row> head = new ArrayList<>();
    try {
      forEach(
          row -> {
            head.add(row);
            if (head.size() >= count) {
              throw new CancellationException();
            }
          },
          fault -> {});
    } catch (CancellationException enough) {
      return head;
    }
    return head;
  }

  private boolean showsDecimalCommas(int column) {
    AtomicBoolean found = new AtomicBoolean();
    forEach(
        row ->
            found.compareAndSet(
                false,
                row.text(column).contains(",") && !Double.isNaN(Numbers.parse(row.text(column)))),
        fault -> {});
    return found.get();
  }

  /** The form in which column names are compared. */
  public static String key(String name) {
    return CsvDialect.clean(name).toLowerCase(Locale.ROOT).replaceAll("[ _-]+", "_");
  }

  private static BadInputException unreadable(Path path, IOException cause) {
    return cause instanceof CharacterCodingException
        ? new BadInputException(path + " mixes text encodings; save it as UTF-8", cause)
        : BadInputException.cannot("read", path, cause);
  }

  /** One data row. */
  public final class Row {
    private final List<String> cells;
    private final long place;

    private Row(List<String> cells, long place) {
      this.cells = cells;
      this.place = place;
    }

    /** The cell as an id or a label. A no-break space inside it stays, as it does on a topic. */
    public String name(int column) {
      String cell = column < cells.size() ? cells.get(column) : "";
      String trimmed =
          cell.indexOf('\u00a0') < 0
              ? cell.strip()
              : cell.replaceAll("^[\\s\\h]+|(?<![\\s\\h])[\\s\\h]++$", "");
      return Names.of(rows.decodeName(CsvOutput.unescape(trimmed)));
    }

    /** The trimmed cell; empty where the row ends early. */
    public String text(int column) {
      return column < cells.size() ? CsvDialect.clean(cells.get(column)) : "";
    }

    /** The cell in a form that means the same outside this file. */
    public String value(int column) {
      String text = CsvOutput.unescape(text(column));
      return rows.hasDecimalCommas() && Numbers.isAmbiguous(text) ? text.replace(',', '.') : text;
    }

    /**
     * As {@link #value}, but "25.000" is 25000 in a column whose other numbers have decimal commas.
     */
    public String amount(int column) {
      String text = value(column);
      return rows.hasDecimalCommas()
              && Numbers.mayGroupWithPoint(text(column))
              && showsCommas.computeIfAbsent(column, CsvFile.this::showsDecimalCommas)
          ? text.replace(".", "")
          : text;
    }

    /** The trimmed cell, which must not be empty. */
    public String requiredText(int column) {
      String text = text(column);
      if (text.isEmpty()) {
        throw fault(
            "column " + quote(header.get(column)) + " is empty; fill it in or remove the row");
      }
      return text;
    }

    /** The cell as a finite number. */
    public float number(int column) {
      String text = requiredText(column);
      if (!rows.hasDecimalCommas() && Numbers.isAmbiguous(text)) {
        throw fault(
            "column %s is %s, whose comma could mark decimals or thousands; write it with a decimal point and no grouping"
                .formatted(quote(header.get(column)), quote(text)));
      }
      double value = Numbers.parse(text);
      if (!Float.isFinite((float) value)) {
        throw fault(
            "column %s is %s, not a finite number; replace it, or leave the column out"
                .formatted(quote(header.get(column)), quote(text)));
      }
      return (float) value;
    }

    /** An error that names this row's file and line. */
    public BadInputException fault(String problem) {
      return new BadInputException(path + " " + rows.unit() + " " + place + ": " + problem);
    }
  }
}
