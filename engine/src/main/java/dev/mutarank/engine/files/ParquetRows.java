package dev.mutarank.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import blue.strategic.parquet.Hydrator;
import blue.strategic.parquet.ParquetReader;
import dev.mutarank.engine.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/** A Parquet file whose columns hold single values. */
record ParquetRows(Path path, List<ColumnDescriptor> columns) implements RowSource {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  /** What pandas calls an index without a name. */
  private static final String INDEX = "__index_level_0__";

  static boolean isOne(Path path) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
    }
  }

  static ParquetRows open(Path path) {
    List<ColumnDescriptor> columns;
    try {
      columns =
          ParquetReader.readMetadata(path.toFile()).getFileMetaData().getSchema().getColumns();
    } catch (IOException | RuntimeException e) {
      throw unreadable(path, e);
    }
    for (ColumnDescriptor column : columns) {
      if (column.getMaxRepetitionLevel() > 0) {
        throw new BadInputException(
            "%s: column %s holds lists; save each of its items as a column, or drop it"
                .formatted(path, BadInputException.quote(column.getPath()[0])));
      }
    }
    return new ParquetRows(path, columns);
  }

  @Override
  public List<String> header() {
    return columns.stream()
        .map(column -> String.join(".", column.getPath()))
        .map(name -> name.equals(INDEX) ? "" : name)
        .toList();
  }

  @Override
  public String unit() {
    return "row";
  }

  @Override
  public void forEach(Visitor visitor) throws IOException {
    try (Stream<List<String>> rows = guarded(this::stream)) {
      Iterator<List<String>> iterator = rows.iterator();
      for (long number = 1; guarded(iterator::hasNext); number++) {
        visitor.row(iterator.next(), number);
      }
    }
  }

  private Stream<List<String>> stream() throws IOException {
    List<List<String>> paths = columns.stream().map(column -> List.of(column.getPath())).toList();
    return ParquetReader.streamContent(
        path.toFile(), new Cells(columns), name -> paths.indexOf(List.of(name)));
  }

  /** The library reports damage, and a codec that it lacks, in many ways. */
  private <T> T guarded(Callable<T> read) {
    try {
      return read.call();
    } catch (Exception | LinkageError e) {
      throw unreadable(path, e);
    }
  }

  private static BadInputException unreadable(Path path, Throwable cause) {
    return new BadInputException(
        path
            + " is damaged, or is Parquet of a kind that cannot be read; save it again with Snappy or Zstandard compression, or as CSV",
        cause);
  }

  private record Cells(List<ColumnDescriptor> columns)
      implements Hydrator<String[], List<String>, Integer> {
    @Override
    public String[] start() {
      String[] cells = new String[columns.size()];
      Arrays.fill(cells, "");
      return cells;
    }

    @Override
    public String[] add(String[] cells, Integer column, @Nullable Object value) {
      LogicalTypeAnnotation type =
          columns.get(column).getPrimitiveType().getLogicalTypeAnnotation();
      if (value instanceof Number number
          && type instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
        cells[column] = BigDecimal.valueOf(number.longValue(), decimal.getScale()).toPlainString();
      } else if (value != null) {
        cells[column] = value.toString();
      }
      return cells;
    }

    @Override
    public List<String> finish(String[] cells) {
      return List.of(cells);
    }
  }
}
