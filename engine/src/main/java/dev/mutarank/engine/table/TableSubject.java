package dev.mutarank.engine.table;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.KnownLabels;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A user's table with its labels and, unless predictions were logged, its model.
 *
 * @param logits whether the model gives logits, which need a softmax to become probabilities
 * @param rows the labeled rows and a sample of the others, by id
 * @param hasIds whether the ids are the user's own, and not row numbers
 */
public record TableSubject(
    Optional<TableModel> model,
    boolean logits,
    Columns columns,
    Map<String, Input> rows,
    boolean hasIds,
    KnownLabels labels,
    List<String> classes) {
  private static final int MOST_LABELS = 200_000;
  private static final int MOST_UNLABELED = 20_000;
  private static final int PROBE = 200;
  private static final int FEWEST_TO_TELL = 30;

  /**
   * Where a subject's rows and labels are; without a file of labels they are in the table, if it
   * has any. With {@code mayLackLabels}, a column named class or y is not taken for them.
   */
  public record Sources(
      Path data,
      Optional<Path> labels,
      Optional<Path> heldOut,
      TableFiles files,
      boolean mayLackLabels) {
    public Sources(Path data, Optional<Path> labels, Optional<Path> heldOut, TableFiles files) {
      this(data, labels, heldOut, files, false);
    }
  }

  /**
   * Reads all files. {@code classesOf} names the classes of a subject without a model, given its
   * labels.
   */
  public static TableSubject read(
      Optional<TableModel> model,
      Sources sources,
      List<String> given,
      Function<Collection<String>, List<String>> classesOf,
      Compute compute,
      Progress progress) {
    List<String> expected =
        model.stream()
            .flatMap(one -> one.ports().stream())
            .map(TableModel.Port::name)
            .filter(name -> !name.isEmpty())
            .toList();
    TableFiles.Table table = sources.files().open(sources.data(), expected);
    sources.files().check(table, sources.data(), progress);
    sources.files().ignoredColumns().stream()
        .filter(name -> table.file().column(List.of(name)).isEmpty())
        .forEach(
            name -> progress.warn(sources.data() + " has no column " + quote(name) + " to ignore"));
    boolean unlabeled =
        sources.labels().isEmpty()
            && table.label().isEmpty()
            && (sources.mayLackLabels() || !LabelFile.isIn(table.file(), sources.files()));
    KnownLabels labels =
        KnownLabels.of(
                unlabeled
                    ? new LabelFile(sources.data(), Map.of())
                    : LabelFile.read(sources.labels().orElse(sources.data()), sources.files()),
                sources.heldOut(),
                sources.files())
            .atMost(MOST_LABELS, progress);
    Columns columns = columns(table, model, labels, sources.data(), progress);
    Map<String, Input> rows = rows(table, columns, labels);
    for (String id : labels.byId().keySet()) {
      if (!rows.containsKey(id)) {
        throw new BadInputException(
            "%s has no row with the labeled id %s; add the row, or remove its label"
                .formatted(sources.data(), quote(id)));
      }
    }
    List<TableRow> probe =
        rows.values().stream()
            .limit(PROBE)
            .map(row -> columns.read(Json.object(row.data(), "the row")))
            .toList();
    List<double[]> outputs =
        model.map(one -> one.open(columns, compute).run(probe)).orElse(List.of());
    List<String> classes =
        model
            .map(one -> classes(one, Math.max(2, outputs.get(0).length), given, labels))
            .orElseGet(() -> classesOf.apply(labels.byId().values()));
    boolean logits =
        model.filter(one -> one instanceof XgboostModel || Scores.areLogits(outputs)).isPresent();
    progress.note(
        String.format(
            Locale.ROOT,
            "Table: %,d labeled rows, %d columns",
            labels.byId().size(),
            columns.size()));
    progress.note(
        "Classes, in the order of the model's outputs (--classes): " + String.join(", ", classes));
    if (logits && !(model.get() instanceof XgboostModel)) {
      progress.note("The model's outputs are no probabilities, so they are taken as logits");
    }
    return new TableSubject(model, logits, columns, rows, table.id().isPresent(), labels, classes);
  }

  /** The same with only some of its labeled rows, to try the work on. */
  public TableSubject part(int size) {
    KnownLabels some = labels.part(size, 0);
    Map<String, Input> kept = new LinkedHashMap<>(rows);
    kept.keySet().removeIf(id -> labels.byId().containsKey(id) && !some.byId().containsKey(id));
    return new TableSubject(model, logits, columns, kept, hasIds, some, classes);
  }

  /** The model on a device. */
  public Optional<Predictor> predictor(Compute compute) {
    return model.map(one -> new Predictor(one.open(columns, compute), columns, logits));
  }

  /** The model's probabilities for the {@code wanted} rows, by id. */
  public Map<String, float[]> probabilities(Predicate<String> wanted, Compute compute) {
    List<String> ids = rows.keySet().stream().filter(wanted).toList();
    Predictor predictor =
        predictor(compute)
            .orElseThrow(() -> new BadInputException("--check needs --model; leave it out"));
    Iterator<String> id = ids.iterator();
    Map<String, float[]> byId = new HashMap<>();
    for (float[] values : predictor.of(ids.stream().map(this::row).toList())) {
      IntStream.range(0, values.length).forEach(c -> values[c] = (float) Math.exp(values[c]));
      byId.put(id.next(), values);
    }
    return byId;
  }

  TableRow row(String id) {
    return columns.read(Json.object(requireNonNull(rows.get(id)).data(), "the row"));
  }

  private static Columns columns(
      TableFiles.Table table,
      Optional<TableModel> model,
      KnownLabels labels,
      Path file,
      Progress progress) {
    Map<String, Map<String, Integer>> cells = new LinkedHashMap<>();
    List<Integer> features =
        table.features().stream()
            .filter(
                i ->
                    !List.of(Prediction.FIELD, "modelVersion")
                        .contains(table.file().header().get(i)))
            .toList();
    List<Map<String, Integer>> counts =
        features.stream()
            .map(i -> cells.computeIfAbsent(table.file().header().get(i), name -> new HashMap<>()))
            .toList();
    AtomicInteger seen = new AtomicInteger();
    table.forEach(
        (id, row) -> {
          if (labels.byId().containsKey(id) || seen.getAndIncrement() < MOST_UNLABELED) {
            IntStream.range(0, features.size())
                .forEach(i -> counts.get(i).merge(row.value(features.get(i)), 1, Integer::sum));
          }
        });
    if (counts.isEmpty() || counts.get(0).isEmpty()) {
      throw new BadInputException(file + " needs at least one row and one feature column");
    }
    ColumnBinding binding = new ColumnBinding(file, cells, labelCopies(table, labels));
    return model
        .map(one -> binding.of(one.ports(), progress))
        .orElseGet(() -> binding.all(progress));
  }

  /**
   * The columns that are the label under another name or code. Mutants would learn nothing else.
   */
  private static Set<String> labelCopies(TableFiles.Table table, KnownLabels labels) {
    int classes = Set.copyOf(labels.byId().values()).size();
    Map<Integer, Map<String, String>> codes = new HashMap<>();
    if (labels.byId().size() >= FEWEST_TO_TELL && classes > 1) {
      table.features().forEach(column -> codes.put(column, new HashMap<>()));
    }
    table.forEach(
        (id, row) -> {
          String label = labels.byId().get(id);
          if (label != null) {
            codes
                .entrySet()
                .removeIf(
                    column ->
                        !column
                                .getValue()
                                .computeIfAbsent(row.value(column.getKey()), cell -> label)
                                .equals(label)
                            || column.getValue().size() > classes);
          }
        });
    return codes.keySet().stream().map(table.file().header()::get).collect(Collectors.toSet());
  }

  private static Map<String, Input> rows(
      TableFiles.Table table, Columns columns, KnownLabels labels) {
    Map<String, Input> rows = new LinkedHashMap<>();
    AtomicInteger unlabeled = new AtomicInteger();
    table.forEach(
        (id, row) -> {
          if (labels.byId().containsKey(id) || unlabeled.getAndIncrement() < MOST_UNLABELED) {
            ObjectNode fields = table.fields(row);
            try {
              columns.read(fields);
            } catch (BadInputException e) {
              throw row.fault(String.valueOf(e.getMessage()));
            }
            rows.put(id, new Input(id, fields.toString()));
          }
        });
    return rows;
  }

  /** A model that names its classes 0, 1 and so on may have been given encoded labels. */
  private static List<String> classes(
      TableModel model, int outputs, List<String> given, KnownLabels labels) {
    List<String> own = model.classes();
    boolean encoded = own.equals(IntStream.range(0, own.size()).mapToObj(String::valueOf).toList());
    boolean ownNames = given.isEmpty() && !encoded;
    for (String label : labels.byId().values()) {
      if (ownNames && !own.contains(label)) {
        throw new BadInputException(
            "%s has the label %s, but the model's classes are %s; correct the label, or name the outputs with --classes"
                .formatted(labels.path(), quote(label), quote(String.join(", ", own))));
      }
    }
    return ClassNames.resolve(
        ownNames ? own : given, labels.byId().values(), outputs, labels.path());
  }
}
