package dev.mutarank.engine.table;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.JsonLines;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.novelty.Vectors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The columns that the mutants read.
 *
 * @param required how many of them, from the first, a table must have: the model's, in its order
 */
public record Columns(List<Column> all, int required) {
  private static final int NUMBER_PLACES = 64;
  private static final int CATEGORY_PLACES = 24;

  public int size() {
    return all.size();
  }

  public Column get(int index) {
    return all.get(index);
  }

  public List<String> names() {
    return all.stream().map(Column::name).toList();
  }

  /** Opens a table, and checks that it has every column. */
  public TableFiles.Table open(Path path, TableFiles files, Progress progress) {
    TableFiles.Table table = files.open(path, names());
    files.check(table, path, progress);
    for (String name : names()) {
      if (find(name, table.names()).isPresent()) {
        continue;
      }
      if (names().indexOf(name) >= required) {
        progress.warn(
            "%s lacks the column %s, which the mutants learned from; scores are better with it, or if you prepare with --ignore-columns"
                .formatted(path, quote(name)));
      } else {
        throw new BadInputException(
            "%s lacks the column %s, which the bundle reads; its header is %s. Add or rename the column"
                .formatted(path, quote(name), quote(String.join(",", table.file().header()))));
      }
    }
    return table;
  }

  /**
   * The one of {@code names} that is {@code wanted}, or differs only in letter case and
   * punctuation.
   */
  static Optional<String> find(String wanted, List<String> names) {
    return names.contains(wanted)
        ? Optional.of(wanted)
        : names.stream().filter(name -> loose(name).equals(loose(wanted))).findFirst();
  }

  /**
   * Reads a row from its fields. One that is absent is missing, as producers leave nulls out.
   *
   * @throws BadInputException if most are absent, or a number is none
   */
  TableRow read(ObjectNode fields) {
    double[] values = new double[size()];
    List<String> cells = new ArrayList<>(size());
    List<String> absent = new ArrayList<>();
    Map<String, JsonNode> loosely = new HashMap<>();
    for (Column column : all) {
      JsonNode field = fields.get(column.name());
      if (field == null) {
        if (loosely.isEmpty()) {
          fields
              .properties()
              .forEach(other -> loosely.putIfAbsent(loose(other.getKey()), other.getValue()));
        }
        field = loosely.getOrDefault(loose(column.name()), MissingNode.getInstance());
      }
      if (field.isMissingNode() && cells.size() < required) {
        absent.add(column.name());
      }
      String cell = JsonLines.cell(field).strip();
      values[cells.size()] = column.read(cell);
      cells.add(cell);
    }
    if (2 * absent.size() > required) {
      throw new BadInputException(
          "the row lacks most columns, such as "
              + quote(absent.get(0))
              + "; send each as a field of one JSON object");
    }
    return new TableRow(values, cells);
  }

  /** The row with a typical value in each gap, for a model that cannot do without. */
  TableRow filled(TableRow row) {
    double[] values = row.values().clone();
    Arrays.setAll(
        values,
        i ->
            Double.isNaN(values[i]) && get(i).type() == Column.Type.NUMBER
                ? get(i).typical()
                : values[i]);
    return new TableRow(values, row.cells());
  }

  /**
   * As {@link Group.Role#FLAG} has it: the first new category, or else the first unheard-of gap.
   */
  int flag(TableRow row) {
    int flag = 0;
    for (int i = size() - 1; i >= 0; i--) {
      if (Double.isNaN(row.values()[i]) && get(i).type() != Column.Type.TEXT) {
        if (!Column.isMissing(row.cells().get(i))) {
          flag = i + 1;
        } else if (!get(i).hasGaps() && flag <= 0 && i < required) {
          flag = -i - 1;
        }
      }
    }
    return flag;
  }

  long signature(TableRow row) {
    Signature signature = new Signature();
    for (int i = 0; i < size(); i++) {
      Column column = get(i);
      if (column.type() == Column.Type.NUMBER) {
        signature.addNear(i, row.values()[i] / (column.spread() > 0 ? column.spread() : 1));
      } else {
        signature.add(row.text(i, column));
      }
    }
    return signature.value();
  }

  /** ONNX exporters replace punctuation in names. */
  private static String loose(String name) {
    StringBuilder key = new StringBuilder();
    name.codePoints()
        .filter(Character::isLetterOrDigit)
        .map(Character::toLowerCase)
        .forEach(key::appendCodePoint);
    return key.isEmpty() ? name : key.toString();
  }

  /** Numbers in units of their spread, then categories, each hashed to a place and a sign. */
  float[] embed(TableRow row) {
    float[] numbers = new float[size()];
    float[] categories = new float[CATEGORY_PLACES];
    int count = 0;
    for (int i = 0; i < size(); i++) {
      Column column = get(i);
      double value = row.values()[i];
      if (column.type() == Column.Type.NUMBER) {
        numbers[count++] =
            Double.isNaN(value)
                ? 0
                : (float)
                    ((value - column.typical()) / (column.spread() > 0 ? column.spread() : 1));
      } else if (column.type() == Column.Type.CATEGORY) {
        Vectors.addAt(
            categories, ((long) i << Integer.SIZE) + (Double.isNaN(value) ? -1 : (long) value), 1);
      }
    }
    return Vectors.joined(
        List.of(Vectors.folded(Arrays.copyOf(numbers, count), NUMBER_PLACES), categories));
  }
}
