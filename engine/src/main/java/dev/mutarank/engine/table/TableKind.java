package dev.mutarank.engine.table;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.kind.internal.Probe;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.table.internal.NumberMutants;
import dev.mutarank.engine.table.internal.TableProvider;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rows of a table as inputs. An input's data is a JSON object of its cells by column name. */
public final class TableKind extends LoadedKind<TableRow> {
  public static final String NAME = "table";

  static final int WIDEST_VECTOR = 512;

  private static final Logger LOG = LoggerFactory.getLogger(TableKind.class);

  private final Set<Integer> warned = new HashSet<>();
  private final TableParts parts;
  private final List<Input> unlabeled;
  private final Optional<RelationProbe> relations;
  private final String device;

  /** {@code unlabeled} is a sample of the rows to come, if there is one. */
  public TableKind(TableParts parts, List<Input> unlabeled, Compute compute) {
    super(NAME, parts.classes());
    this.parts = parts;
    this.unlabeled = unlabeled;
    relations = Optional.empty();
    Columns columns = parts.columns();
    Optional<Predictor> model =
        parts.model().stream()
            .findFirst()
            .map(one -> one.predictor(columns, parts.classes(), parts.logits(), compute));
    add(MODEL, rows -> model.map(one -> one.of(rows)).orElseGet(() -> unanswered(rows)));
    TableRecipe.named(parts.recipe())
        .load(parts, model, compute)
        .forEach((group, runner) -> add(group, runner::run));
    add(
        new Group("unusual", Group.Role.FLAG, "", 1, columns.names()),
        rows -> rows.stream().map(row -> new float[] {columns.flag(row)}).toList());
    device = compute.describe("cpu");
  }

  private TableKind(TableKind plain, List<Relation> declared) {
    super(NAME, plain.parts.classes());
    parts = plain.parts;
    unlabeled = plain.unlabeled;
    device = plain.device;
    Probe<TableRow> model = plain.probes().get(0);
    relations = Optional.of(new RelationProbe(declared, columns(), model));
    add(model);
    add(relations.get());
    plain.probes().stream().skip(1).forEach(this::add);
  }

  @Override
  public String device() {
    return device;
  }

  /** Trains the mutants that a recipe asks for. */
  public static Trained train(
      TableSubject subject, TableRecipe recipe, long seed, Compute compute, Progress progress) {
    Map<String, Integer> labels = new HashMap<>();
    subject
        .labels()
        .byId()
        .forEach((id, label) -> labels.put(id, subject.classes().indexOf(label)));
    List<DealtLabel> dealt = DealtLabel.deal(labels, DefaultTableRecipe.FOLDS, seed);
    List<Trained.Reference> reference =
        dealt.stream()
            .map(
                one ->
                    one.of(
                        requireNonNull(subject.rows().get(one.id())), subject.labels().heldOut()))
            .toList();
    List<TableRecipe.Example> examples =
        dealt.stream()
            .map(
                one ->
                    new TableRecipe.Example(
                        subject.row(one.id()).compact(), one.label(), one.fold()))
            .toList();
    TableRecipe.Mutants mutants = recipe.train(subject, examples, seed, compute, progress);
    TableParts parts =
        new TableParts(
            recipe.name(),
            seed,
            subject.classes(),
            subject.columns(),
            subject.model().stream().toList(),
            subject.logits(),
            mutants,
            subject.hasIds() ? dealt.stream().map(DealtLabel::id).toList() : List.of());
    List<Input> unlabeled =
        subject.rows().values().stream().filter(row -> !labels.containsKey(row.id())).toList();
    return new Trained(
        new TableKind(parts, unlabeled, compute), reference, recipe.name(), mutants.method(), seed);
  }

  /** Trains the default recipe's model mutants on rows of numbers. Their type is internal. */
  public static TableRecipe.Mutants mutantsOf(
      Columns columns, NumberMutants.Examples examples, long seed, Progress progress) {
    return DefaultTableRecipe.fit(columns, List.of(), examples, seed, progress);
  }

  /** Turns each mutant's scores for all rows into each row's scores of all mutants. */
  public static List<float[]> perRow(List<List<float[]>> byMutant) {
    return IntStream.range(0, byMutant.get(0).size())
        .mapToObj(row -> Vectors.joined(byMutant.stream().map(mutant -> mutant.get(row)).toList()))
        .toList();
  }

  public Columns columns() {
    return parts.columns();
  }

  /** The same with the user's relations as one more family of mutants. */
  public TableKind with(List<Relation> declared) {
    return declared.isEmpty() ? this : new TableKind(this, declared);
  }

  @Override
  public boolean hasModel() {
    return !parts.model().isEmpty();
  }

  @Override
  public TableRow decode(Input input) {
    return super.decode(input);
  }

  @Override
  public TableRow read(ParsedInput input) {
    TableRow row = columns().read(input.fields());
    for (int i = 0; i < row.derived().size(); i++) {
      int column = columns().readings().get(i).column();
      if (row.derived().get(i).unreadable() && warned.add(column)) {
        LOG.warn(
            "in input {} and perhaps others, the time {} in column {} cannot be read, and counts as missing; spell it as the labeled rows do, or like 2026-01-31T12:00:00Z",
            quote(input.id()),
            quote(row.cells().get(column)),
            quote(columns().get(column).name()));
      }
    }
    return row;
  }

  @Override
  public long signature(TableRow row) {
    return parts.columns().signature(row);
  }

  @Override
  public List<float[]> embed(List<TableRow> rows) {
    return rows.stream().map(parts.columns()::embed).toList();
  }

  /** Trees need no scaling, so a row's vector is its numbers and category codes. */
  @Override
  public List<float[]> vectors(List<TableRow> rows) {
    return rows.stream()
        .map(columns()::forLiveMutants)
        .map(all -> Arrays.copyOf(all, Math.min(all.length, WIDEST_VECTOR)))
        .toList();
  }

  @Override
  public List<Input> unlabeled() {
    return unlabeled;
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    if (relations.isPresent()) {
      archive.addJson(TableProvider.RELATIONS, relations.get().relations());
    }
    parts.write(archive);
  }
}
