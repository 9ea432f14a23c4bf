package dev.mutarank.engine.kind;

import static dev.mutarank.engine.BadInputException.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.ClassNames;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.internal.ClassSpelling;
import dev.mutarank.engine.kind.internal.ListedScores;
import dev.mutarank.engine.kind.internal.LogFile;
import dev.mutarank.engine.kind.internal.PredictionReader;
import dev.mutarank.engine.kind.internal.Scale;
import dev.mutarank.engine.kind.internal.ScoreNames;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A file of logged predictions, in any of the forms of docs/reference/predictions.md. */
public final class PredictionFile implements LogFile {
  private static final int FEWEST_TO_TELL = 20;

  private final Path path;
  private final TableFiles.Table table;
  private final PredictionColumns columns;

  private PredictionFile(Path path, TableFiles.Table table) {
    this.path = path;
    this.table = table;
    columns = PredictionColumns.of(table);
    if (columns.layout(Set.of()) instanceof PredictionLayout.Columns flat
        && flat.answer().isEmpty()
        && flat.numbers().isEmpty()) {
      throw new BadInputException(
          path
              + " holds no predictions; give an id, and one probability per class or a column named predicted");
    }
  }

  public static PredictionFile open(Path path, TableFiles files) {
    TableFiles byId =
        new TableFiles(files.idColumn(), Optional.empty(), List.of(), files.onBadRow());
    return new PredictionFile(path, byId.open(path, PredictionColumns.ANSWER_NAMES));
  }

  @Override
  public Path path() {
    return path;
  }

  @Override
  public long rows() {
    return table.count();
  }

  @Override
  public boolean lacksIds() {
    return table.id().isEmpty();
  }

  /** The classes, from the user's list, the header, or the labels and answers. */
  public List<String> classes(List<String> given, Collection<String> labels) {
    if (!given.isEmpty()) {
      return ClassNames.resolve(given, labels, given.size(), path);
    }
    Set<String> labeled = Set.copyOf(labels);
    PredictionLayout layout = columns.layout(labeled);
    List<String> header = scoreNames(layout);
    for (List<String> names : List.of(header, header.stream().map(ScoreNames::bare).toList())) {
      if (names.size() > 1 && !labeled.isEmpty() && names.containsAll(labeled)) {
        return names;
      }
    }
    Set<String> seen = LoggedClasses.of(labels, mentioned(layout), path);
    if (header.size() > 1
        && labeled.isEmpty()
        && (seen.isEmpty() || !header.get(0).matches("0?"))) {
      List<String> bare = header.stream().map(ScoreNames::bare).toList();
      return ClassNames.resolve(bare.contains("") ? List.of() : bare, labeled, bare.size(), path);
    }
    return ClassNames.resolve(
        given, seen, Math.max(2, header.size() > 1 ? header.size() : seen.size()), path);
  }

  /**
   * Every class name that its columns may stand for, with or without a prefix; none if they are
   * only numbered.
   */
  public List<String> namedClasses() {
    List<String> header = scoreNames(columns.layout(Set.of()));
    List<String> bare = header.stream().map(ScoreNames::bare).toList();
    return header.size() < 2 || bare.stream().allMatch(name -> name.matches("\\d*"))
        ? List.of()
        : Stream.concat(header.stream(), bare.stream()).distinct().toList();
  }

  /**
   * The classes in the order of their columns, or as they are where the file has no column for
   * each.
   */
  public List<String> inOwnOrder(List<String> classes) {
    List<String> names = scoreNames(columns.layout(Set.copyOf(classes)));
    return Stream.of(names, names.stream().map(ScoreNames::bare).toList())
        .filter(order -> order.size() == classes.size() && Set.copyOf(order).containsAll(classes))
        .findFirst()
        .orElse(classes);
  }

  /** The one of two classes that its lone score is named after, as p_fraud is. */
  public Optional<String> classOfLoneScore(List<String> classes) {
    return withLoneScore(classes)
        .flatMap(flat -> ScoreNames.named(flat.names().get(0), classes))
        .map(classes::get);
  }

  /** Whether it has one score for two classes, and nothing in it says which class that is about. */
  public boolean hasUnnamedScore(List<String> classes) {
    return withLoneScore(classes).filter(flat -> flat.answer().isEmpty()).isPresent()
        && classOfLoneScore(classes).isEmpty();
  }

  private Optional<PredictionLayout.Columns> withLoneScore(List<String> classes) {
    return classes.size() == 2
            && columns.layout(Set.copyOf(classes)) instanceof PredictionLayout.Columns flat
            && flat.numbers().size() == 1
        ? Optional.of(flat)
        : Optional.empty();
  }

  /**
   * Reads every row. {@code onBadRow} gets the fault of each that cannot be used, and may throw it.
   */
  public Map<String, Prediction> read(
      List<String> classes, Consumer<BadInputException> onBadRow, Progress progress) {
    return read(new PredictionReader(classes), onBadRow, progress);
  }

  /** As above, in the file's order. The reader's type is internal. */
  public Map<String, Prediction> read(
      PredictionReader reader, Consumer<BadInputException> onBadRow, Progress progress) {
    PredictionLayout layout = settled(Set.copyOf(reader.classes()));
    describe(layout, reader, progress);
    Map<String, Prediction> byId = new Object2ObjectLinkedOpenHashMap<>();
    Set<String> repairs = new HashSet<>();
    table.forEach(
        (id, row) -> {
          Consumer<String> repaired =
              repair -> {
                if (repairs.add(repair)) {
                  progress.warn(
                      String.valueOf(row.fault("here and perhaps below, " + repair).getMessage()));
                }
              };
          try {
            byId.put(id, reader.read(layout.field(row), repaired));
          } catch (BadInputException e) {
            onBadRow.accept(row.fault("id " + quote(id) + ": " + e.getMessage()));
          }
        });
    requireAnswersLikeliest(byId.values(), reader.classes());
    return byId;
  }

  /** Among several classes, no threshold makes most answers differ from the top one. */
  private void requireAnswersLikeliest(Collection<Prediction> all, List<String> classes) {
    long differing =
        all.stream().filter(one -> one.answer() >= 0 && one.answer() != one.likeliest()).count();
    if (classes.size() > 2 && all.size() >= FEWEST_TO_TELL && 2 * differing > all.size()) {
      throw new BadInputException(
          "in %s, most answers are not the class with the highest probability, so the probabilities seem to be in another order; name each after its class, or prepare with --classes in their order"
              .formatted(path));
    }
  }

  /**
   * Each row as an input's {@link Prediction#FIELD} in JSON, for a sender that does not know the
   * classes.
   */
  public Map<String, String> fields() {
    PredictionLayout layout = settled(Set.of());
    Map<String, String> fields = new HashMap<>();
    table.forEach(
        (id, row) -> {
          JsonNode field = layout.field(row);
          fields.put(
              id,
              (field.isObject() ? field : JsonNodeFactory.instance.objectNode().set("class", field))
                  .toString());
        });
    return fields;
  }

  /**
   * The layout, once it is known what a lone score beside the answer is about. Where the score's
   * name or the positive class says that, it stays a column like any other.
   */
  private PredictionLayout settled(Set<String> known) {
    PredictionLayout layout = columns.layout(known);
    if (layout instanceof PredictionLayout.Columns none
        && none.answer().isEmpty()
        && none.numbers().isEmpty()) {
      throw new BadInputException(
          path
              + " has no column of answers or of scores; name the one predicted and the other score, or give one column per class");
    }
    if (!(layout instanceof PredictionLayout.Columns flat)
        || flat.answer().isEmpty()
        || flat.numbers().size() != 1) {
      return layout;
    }
    PredictionLayout.Scored own =
        new PredictionLayout.Scored(
            flat.answer().get(), flat.numbers().get(0), flat.scale(), Optional.empty());
    if (known.size() > 2 || flat.scale() == Scale.LOGPROBS) {
      return own;
    }
    ScoresByAnswer scores = new ScoresByAnswer(known);
    table.forEachAllowingRepeats(
        (id, row) ->
            scores.add(row.value(own.answers().index), own.field(row).path("score").asDouble()));
    if (scores.areTheirOwn()) {
      return own;
    }
    return scores
        .higherOfTwo()
        .<PredictionLayout>map(
            about ->
                new PredictionLayout.Scored(
                    own.answers(), own.score(), own.scale(), Optional.of(about)))
        .orElse(flat);
  }

  /** The names under which every row has its numbers; none where rows differ. */
  private List<String> scoreNames(PredictionLayout layout) {
    if (layout instanceof PredictionLayout.Columns flat) {
      return flat.names();
    }
    List<List<String>> kinds = new ArrayList<>();
    forEachList(
        layout,
        names -> {
          if (kinds.isEmpty()
              || (kinds.size() == 1
                  && !(names.size() == kinds.get(0).size()
                      && Set.copyOf(names).containsAll(kinds.get(0))))) {
            kinds.add(names);
          }
        });
    // Pairs come best first, which is no order of the classes.
    return kinds.size() != 1
        ? List.of()
        : layout instanceof PredictionLayout.Ranks ? ClassNames.sorted(kinds.get(0)) : kinds.get(0);
  }

  /** How often each class is named, as an answer or among the likeliest. */
  private Map<String, Integer> mentioned(PredictionLayout layout) {
    Map<String, Integer> counts =
        new TreeMap<>(layout.answer().map(column -> column.answers).orElse(Map.of()));
    // A language model's runners-up are any tokens at all.
    long most = layout.scale() == Scale.LOGPROBS ? 1 : Long.MAX_VALUE;
    forEachList(
        layout,
        names ->
            names.stream()
                .limit(most)
                .filter(name -> !name.isEmpty())
                .forEach(name -> counts.merge(Numbers.wholeForm(name.strip()), 1, Integer::sum)));
    return counts;
  }

  private void forEachList(PredictionLayout layout, Consumer<List<String>> action) {
    if (!(layout instanceof PredictionLayout.Columns)) {
      table.forEachAllowingRepeats(
          (id, row) -> {
            JsonNode field = layout.field(row);
            action.accept(
                Stream.of(Scale.values())
                    .map(scale -> field.path(scale.key()))
                    .filter(JsonNode::isContainerNode)
                    .findFirst()
                    .map(scores -> ListedScores.of(scores).names())
                    .orElse(List.of(field.path("class").asText(field.path("label").asText()))));
          });
    }
  }

  /** Says what was assumed, or why no row can be read. */
  private void describe(PredictionLayout layout, PredictionReader reader, Progress progress) {
    if (layout instanceof PredictionLayout.Columns flat && !flat.numbers().isEmpty()) {
      describeColumns(flat, reader, progress);
    }
    if (layout instanceof PredictionLayout.Nested nested) {
      progress.note(
          "Taking each number in the column %s of %s as the %s of a class"
              .formatted(quote(nested.scores().name), path, nested.scale().inWords()));
    }
    if (layout instanceof PredictionLayout.Ranks ranks) {
      progress.note(
          "Taking %s as the likeliest %d classes, each with its %s"
              .formatted(path, ranks.ranks().size(), ranks.scale().inWords()));
    }
    if (layout instanceof PredictionLayout.Columns flat && flat.numbers().isEmpty()) {
      progress.note(
          "Taking %s in %s as the answer; it has no scores"
              .formatted(quote(flat.answer().orElseThrow().name), path));
    }
    if (layout instanceof PredictionLayout.Scored scored) {
      progress.note(
          "Taking %s in %s as the answer, and %s as the %s of %s"
              .formatted(
                  quote(scored.answers().name),
                  path,
                  quote(scored.score().name),
                  scored.scale().inWords(),
                  scored
                      .about()
                      .map(
                          key ->
                              reader.classes().stream()
                                  .filter(name -> ClassSpelling.key(name).equals(key))
                                  .map(BadInputException::quote)
                                  .findFirst()
                                  .orElse(key))
                      .orElse("that answer")));
    }
    layout
        .answer()
        .filter(column -> CsvFile.key(column.name).equals("label"))
        .ifPresent(
            column ->
                progress.warn(
                    "taking the column label of "
                        + path
                        + " as the model's answer; if it holds the truth, remove it"));
    if (lacksIds()) {
      progress.note(path + " has no id column, so its rows count from 0");
    }
  }

  private void describeColumns(
      PredictionLayout.Columns flat, PredictionReader reader, Progress progress) {
    List<String> classes = reader.classes();
    if (flat.numbers().size() == 1 && classes.size() > 2) {
      throw new BadInputException(
          path
              + " has one number for "
              + classes.size()
              + " classes. If the model gives numbers, add --task regression with a --tolerance; or else give a column of classes named predicted, or one column per class");
    }
    List<String> meant;
    try {
      meant =
          Arrays.stream(reader.classesOf(flat.names()))
              .mapToObj(c -> c < 0 ? "no class" : classes.get(c))
              .toList();
    } catch (BadInputException e) {
      throw new BadInputException(path + ": " + e.getMessage(), e);
    }
    if (meant.size() == 1) {
      progress.note(
          "Taking the scores in %s as the %s of %s (--positive-class)"
              .formatted(path, flat.scale().inWords(), quote(meant.get(0))));
    } else if (!meant.equals(flat.names()) || flat.scale() != Scale.PROBABILITIES) {
      progress.note(
          "Taking each of the columns %s of %s as the %s of %s"
              .formatted(
                  String.join(", ", flat.names()),
                  path,
                  flat.scale().inWords(),
                  meant.equals(flat.names()) ? "that class" : String.join(", ", meant)));
    }
  }
}
