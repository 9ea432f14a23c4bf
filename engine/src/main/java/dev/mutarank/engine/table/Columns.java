package dev.mutarank.engine.table;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.JsonLines;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.slices.internal.Traits;
import dev.mutarank.schemas.internal.Names;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The columns that the mutants read.
 *
 * @param required how many of them, from the first, a table must have: the model's, in its order
 * @param readings for the columns of times, ids, texts, tags and vectors
 */
public record Columns(
    List<Column> all, int required, @JsonSetter(nulls = Nulls.AS_EMPTY) List<Reading> readings) {
  /** Fields of an input that are no part of its content. */
  static final Set<String> RESERVED = Set.of("id", "label", Prediction.FIELD, "modelVersion");

  private static final int NUMBER_PLACES = 64;
  private static final int CATEGORY_PLACES = 24;

  /** Of plain numbers and categories. */
  public Columns(List<Column> all, int required) {
    this(all, required, List.of());
  }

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
    List<String> present = table.names();
    for (String name : names()) {
      if (find(name, present).isPresent()
          || present.stream().anyMatch(parent -> name.startsWith(parent + "."))) {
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
  TableRow read(ObjectNode given) {
    ObjectNode fields =
        Nesting.flat(given, name -> RESERVED.contains(name) || find(name, names()).isPresent());
    int found = 0;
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
      found += field.isMissingNode() ? 0 : 1;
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
    List<Reading.Derived> derived =
        readings.isEmpty()
            ? List.of()
            : readings.stream().map(reading -> reading.read(cells.get(reading.column()))).toList();
    long reserved = found == fields.size() ? 0 : RESERVED.stream().filter(fields::has).count();
    return new TableRow(
        values, cells, derived, found + reserved < fields.size() ? leftOut(fields) : 0);
  }

  /** Cells that the mutants do not read still tell inputs apart. Their order does not count. */
  private long leftOut(ObjectNode fields) {
    Set<String> read = all.stream().map(column -> loose(column.name())).collect(Collectors.toSet());
    return fields
        .propertyStream()
        .filter(
            field ->
                !RESERVED.contains(field.getKey())
                    && !read.contains(loose(field.getKey()))
                    && !JsonLines.cell(field.getValue()).isBlank())
        .mapToLong(
            field ->
                new Signature()
                    .add(field.getKey())
                    .add(Names.of(JsonLines.cell(field.getValue())))
                    .value())
        .sum();
  }

  /** A made-up row of typical values, whose texts are empty. */
  TableRow typicalRow() {
    return new TableRow(
        all.stream()
            .mapToDouble(
                column -> column.type() == Column.Type.TEXT ? Double.NaN : column.typical())
            .toArray(),
        Collections.nCopies(size(), ""));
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
    return new TableRow(values, row.cells(), row.derived(), row.leftOut());
  }

  /**
   * As {@link Group.Role#FLAG} has it: the first new category, or else the first unheard-of gap.
   */
  int flag(TableRow row) {
    int flag = 0;
    for (int i = 0; i < row.derived().size(); i++) {
      flag = row.derived().get(i).unreadable() ? -readings.get(i).column() - 1 : flag;
    }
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
    return (row.leftOut() == 0 ? signature : signature.add(row.leftOut())).value();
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

  /**
   * Numbers in units of their spread, then categories, each hashed to a place and a sign. Times and
   * ids are left out, since new ones are to be expected.
   */
  float[] embed(TableRow row) {
    float[] numbers = new float[size()];
    float[] categories = new float[CATEGORY_PLACES];
    int count = 0;
    BitSet derived = new BitSet();
    readings.forEach(reading -> derived.set(reading.column()));
    for (int i = derived.nextClearBit(0); i < size(); i = derived.nextClearBit(i + 1)) {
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
    List<float[]> parts =
        new ArrayList<>(
            List.of(Vectors.folded(Arrays.copyOf(numbers, count), NUMBER_PLACES), categories));
    for (int i = 0; i < row.derived().size(); i++) {
      if (readings.get(i) instanceof VectorReading) {
        parts.add(Vectors.folded(row.derived().get(i).forLines(), NUMBER_PLACES));
      }
    }
    return Vectors.joined(parts);
  }

  /**
   * Live mutants learn from few labels, which every useless number dilutes. So a reading adds only
   * a few, in place of its column.
   */
  float[] forLiveMutants(TableRow row) {
    if (readings.isEmpty()) {
      return row.floats();
    }
    FloatArrayList numbers = new FloatArrayList();
    IntStream.range(0, size())
        .filter(i -> get(i).type() != Column.Type.TEXT)
        .forEach(i -> numbers.add((float) row.values()[i]));
    IntStream.range(0, readings.size())
        .forEach(
            i ->
                numbers.addElements(
                    numbers.size(), readings.get(i).forLiveMutants(row.derived().get(i))));
    return numbers.toFloatArray();
  }

  /**
   * Names the numbers that live mutants get, as far as a vector holds them. Its type is internal.
   */
  public Traits traits() {
    List<Traits.Trait> named = new ArrayList<>();
    List<Traits.Span> spans = new ArrayList<>();
    for (Column column : all) {
      if (column.type() != Column.Type.TEXT) {
        named.add(
            new Traits.Trait(
                named.size(),
                column.name(),
                column.type() == Column.Type.NUMBER ? Traits.Type.NUMBER : Traits.Type.CATEGORY,
                column.categories()));
      }
    }
    int place = named.size();
    List<String> unnamed = new ArrayList<>();
    for (Reading reading : readings) {
      Traits own = reading.traits(get(reading.column()).name(), place);
      named.addAll(own.columns());
      spans.addAll(own.spans());
      unnamed.addAll(own.unnamed());
      place += reading.forLiveMutants(reading.read("")).length;
    }
    return new Traits(
        named.stream().filter(trait -> trait.place() < TableKind.WIDEST_VECTOR).toList(),
        spans.stream().filter(span -> span.to() <= TableKind.WIDEST_VECTOR).toList(),
        unnamed);
  }
}
