package dev.mutarank.engine.source;

import dev.mutarank.engine.files.ArrayFile;
import java.util.concurrent.atomic.AtomicLong;
import dev.mutarank.engine.BadInputException;
import java.util.function.Consumer;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.nio.file.Path;
import dev.mutarank.engine.kind.Prediction;
import java.util.Set;
import dev.mutarank.engine.files.TableFiles;

/** Where a user keeps images, texts or sequences. */
public sealed interface Source permits Folder, Source.Stacked, Source.Cells {
  /** A folder of such files or an array; empty for a graph, a table or a list of ids. */
  static Optional<Source> find(Path path, boolean anyFileIsText) {
    return Files.isDirectory(path)
        ? Folder.find(path, anyFileIsText).map(Source.class::cast)
        : ArrayFile.find(path).map(array -> new Stacked(path, array));
  }

  /** As {@link #find}, or else a table that has the inputs in one of {@code columns}. */
  static Source open(Path path, List<String> columns, TableFiles files) {
    return find(path, columns.contains(Content.TEXT.field())).orElseGet(() -> {
      if (Files.isDirectory(path)) {
        throw new BadInputException(path + " holds no images, texts or .npy files; check the path");
      }
      TableFiles.Table table = files.open(path, columns);
      return new Cells(table, columns.get(columns.size() - 1), table.file().column(columns).orElseThrow(
          () -> new BadInputException("%s has no column %s; add it, or give a folder or an array".formatted(path, BadInputException.quote(columns.get(0))))));
    });
  }

  long count();

  /** Whether its ids are the user's own, and not numbers in order. */
  boolean hasIds();

  void forEach(Consumer<Entry> action);

  /** The same inputs, with files named in that style. */
  default Source named(FileIds style) {
    return this;
  }

  /** The style in which most of its files have one of these ids. */
  default FileIds idsLike(Set<String> known) {
    return FileIds.PATH;
  }

  /** An array whose first axis counts inputs. */
  record Stacked(Path path, ArrayFile array) implements Source {
    @Override public long count() { return array.count(); }

@Override public boolean hasIds() { return false; }

    @Override
    public void forEach(Consumer<Entry> action) {
      array.forEach((bytes, index) -> action.accept(new Entry(String.valueOf(index), () -> Content.ARRAY.data(bytes),
          problem -> new BadInputException(path + ", entry " + index + ": " + problem))));
    }
  }

  /** One column of a table, whose cells become {@code field}. */
  record Cells(TableFiles.Table table, String field, int column) implements Source {
    @Override
    public long count() {
      AtomicLong rows = new AtomicLong();
      table.file().forEach(row -> rows.incrementAndGet());
      return rows.get(); }

@Override public boolean hasIds() { return table.id().isPresent(); }

    @Override
    public void forEach(Consumer<Entry> action) {
      table.forEach((id, row) -> action.accept(new Entry(id,
          () -> table.fields(row).retain(Prediction.FIELD).put(field, row.value(column)).toString(), row::fault)));
    }
  }
}
