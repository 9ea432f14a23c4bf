package dev.mutarank.engine.graph.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Nodes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/** A file of nodes, and the columns of their ids and features. */
public record NodeTable(
    CsvFile file, OptionalInt idColumn, List<String> featureNames, List<Integer> featureColumns) {

  /** Takes the {@code wanted} features by name, or if there are none, all that are not ignored. */
  public static NodeTable open(
      Path path, List<String> ignored, List<String> wanted, Progress progress) {
    CsvFile file = CsvFile.open(path, IdFile.ID_COLUMNS);
    OptionalInt idColumn = IdFile.idColumn(file);
    if (idColumn.isEmpty()) {
      progress.note(path + " has no id column, so ids count from 0");
    }
    ignored.stream()
        .filter(name -> file.column(List.of(name)).isEmpty())
        .forEach(name -> progress.warn(path + " has no column " + quote(name) + " to ignore"));
    List<Integer> all = featureColumns(file, idColumn.orElse(-1), ignored);
    List<String> names = all.stream().map(file.header()::get).toList();
    return wanted.isEmpty() || names.equals(wanted)
        ? new NodeTable(file, idColumn, names, all)
        : new NodeTable(file, idColumn, wanted, placesOf(wanted, file.header(), path.toString()));
  }

  /** Where the {@code wanted} features are in the header of {@code owner}, in any letter case. */
  public static List<Integer> placesOf(List<String> wanted, List<String> header, String owner) {
    Map<String, Integer> places = new HashMap<>();
    for (int i = 0; i < header.size(); i++) {
      places.putIfAbsent(CsvFile.key(header.get(i)), i);
      places.put(header.get(i), i);
    }
    List<Integer> found = new ArrayList<>();
    for (String name : wanted) {
      Integer place = places.getOrDefault(name, places.get(CsvFile.key(name)));
      if (place == null) {
        throw new BadInputException(
            owner
                + " lacks the feature "
                + quote(name)
                + ", which the model needs; add the column");
      }
      found.add(place);
    }
    return found;
  }

  /** Adds the row's id, which must be new. Without a column of them, ids count from 0. */
  public static void addId(CsvFile.Row row, OptionalInt idColumn, Set<String> ids) {
    String id =
        idColumn.isPresent() ? IdFile.id(row, idColumn.getAsInt()) : String.valueOf(ids.size());
    if (!ids.add(id)) {
      throw row.fault(listedTwice(id));
    }
  }

  /** What to tell a user who has two rows for a node. */
  public static String listedTwice(String id) {
    return "node " + quote(id) + " is listed twice; keep one row per node";
  }

  public Nodes nodes() {
    Set<String> ids = new LinkedHashSet<>();
    List<FeatureRow> features = new ArrayList<>();
    file.forEach(
        row -> {
          addId(row, idColumn, ids);
          features.add(features(row));
        });
    return new Nodes(List.copyOf(ids), featureNames, features);
  }

  public FeatureRow features(CsvFile.Row row) {
    float[] values = new float[featureColumns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.number(featureColumns.get(i));
    }
    return FeatureRow.of(values);
  }

  private static List<Integer> featureColumns(CsvFile file, int idColumn, List<String> ignored) {
    Set<String> skipped = new HashSet<>(IdFile.INDEX_COLUMNS);
    skipped.add("label");
    ignored.forEach(name -> skipped.add(CsvFile.key(name)));
    return IntStream.range(0, file.header().size())
        .filter(i -> i != idColumn && !skipped.contains(CsvFile.key(file.header().get(i))))
        .boxed()
        .toList();
  }
}
