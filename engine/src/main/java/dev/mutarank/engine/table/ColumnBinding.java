package dev.mutarank.engine.table;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.Numbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which of a table's columns a model reads, and as what. */
final class ColumnBinding {
  private final Path file;
  private final Map<String, Map<String, Integer>> cells;
  private final List<String> unused;

  private final Set<String> labelCopies;

  /** {@code cells} counts each column's values, with the columns in file order. */
  ColumnBinding(Path file, Map<String, Map<String, Integer>> cells, Set<String> labelCopies) {
    this.file = file;
    this.labelCopies = labelCopies;
    this.cells = cells;
    unused = new ArrayList<>(cells.keySet());
  }

  /** Every column, for mutants that have no model to follow. */
  Columns all(Progress progress) {
    List<Column> columns = rest(progress);
    if (columns.isEmpty()) {
      throw new BadInputException(
          file + " has no column of numbers or categories; add the model's features");
    }
    return new Columns(columns, columns.size());
  }

  /** The unused columns that can teach something. */
  private List<Column> rest(Progress progress) {
    List<Column> columns = new ArrayList<>();
    for (String name : unused) {
      Column column = column(name, !isNumeric(name));
      if (labelCopies.contains(name)) {
        progress.note("Leaving out the column " + quote(name) + ", which gives the label away");
      } else if (column.type() == Column.Type.TEXT) {
        progress.note(
            "Leaving out the column "
                + quote(name)
                + ", which has too many different texts to learn from");
      } else if (column.lowest() < column.highest()) {
        columns.add(column);
      }
    }
    return columns;
  }

  /** By name where the model names columns, and else in file order. */
  Columns of(List<TableModel.Port> ports, Progress progress) {
    List<String> names = List.copyOf(unused);
    Map<Integer, String> named = new HashMap<>();
    for (int i = 0; i < ports.size(); i++) {
      int index = i;
      Columns.find(ports.get(i).name(), names)
          .filter(name -> ports.get(index).width() == 1 && unused.remove(name))
          .ifPresent(name -> named.put(index, name));
    }
    int wanted = ports.stream().mapToInt(TableModel.Port::width).sum();
    if (named.size() < ports.size() && (cells.size() > wanted || wanted < 0)) {
      unused.removeAll(labelCopies);
    }
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < ports.size(); i++) {
      TableModel.Port port = ports.get(i);
      if (!named.containsKey(i) && port.width() == 1 && !named.isEmpty()) {
        throw new BadInputException(
            file
                + " lacks the column "
                + quote(port.name())
                + ", which the model reads; add or rename it");
      }
      (named.containsKey(i)
              ? List.of(named.get(i))
              : next(port, ports.size() > 1 && port.width() != 1))
          .forEach(name -> columns.add(checked(name, port)));
    }
    checkCount(named.size() == ports.size(), columns, progress);
    List<Column> others = rest(progress);
    if (!others.isEmpty()) {
      progress.note(
          "The mutants also learn from columns that the model does not read (--ignore-columns): "
              + String.join(", ", others.stream().map(Column::name).toList()));
    }
    return new Columns(Stream.concat(columns.stream(), others.stream()).toList(), columns.size());
  }

  private List<String> next(TableModel.Port port, boolean byType) {
    List<String> taken =
        unused.stream()
            .filter(name -> !byType || isNumeric(name) != port.text())
            .limit(port.width() < 0 ? Integer.MAX_VALUE : port.width())
            .toList();
    if (taken.size() < port.width()) {
      throw new BadInputException(
          "the model takes more columns than the %d features of %s; give the table as the model gets it, after any encoding, or give its --predictions"
              .formatted(cells.size(), file));
    }
    unused.removeAll(taken);
    return taken;
  }

  private void checkCount(boolean byName, List<Column> columns, Progress progress) {
    if (!byName && !unused.isEmpty()) {
      throw new BadInputException(
          "the model takes %d unnamed columns, but %s has %d; drop the others with --ignore-columns, or name the label's with --label-column"
              .formatted(columns.size(), file, cells.size()));
    }
    if (!byName) {
      progress.note("The model does not name its columns, so they are taken in file order");
    }
  }

  private Column checked(String name, TableModel.Port port) {
    if (!port.text()
        && cells.getOrDefault(name, Map.of()).keySet().stream()
            .allMatch(cell -> Double.isNaN(Numbers.parse(cell)))
        && !isNumeric(name)) {
      throw new BadInputException(
          "%s: column %s holds words, but the model takes a number there; encode it as for training, or give the model's --predictions"
              .formatted(file, quote(name)));
    }
    return column(name, port.text());
  }

  private Column column(String name, boolean text) {
    Map<String, Integer> counts = requireNonNull(cells.get(name));
    return text ? Column.ofCategories(name, counts) : Column.ofNumbers(name, counts);
  }

  private boolean isNumeric(String name) {
    return Column.looksNumeric(requireNonNull(cells.get(name)));
  }
}
