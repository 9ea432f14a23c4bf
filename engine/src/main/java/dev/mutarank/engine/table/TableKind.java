package dev.mutarank.engine.table;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Folds;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Rows of a table as inputs. An input's data is a JSON object of its cells by column name. */
public final class TableKind implements Kind<TableRow> {
  public static final String NAME = "table";

  private final TableParts parts;
  private final List<Input> unlabeled;
  private final Map<Group, TableRecipe.Runner> runners = new LinkedHashMap<>();
  private final Layout layout;

  /** {@code unlabeled} is a sample of the rows to come, if there is one. */
  public TableKind(TableParts parts, List<Input> unlabeled, Compute compute) {
    this.parts = parts;
    this.unlabeled = unlabeled;
    Columns columns = parts.columns();
    Optional<Predictor> model =
        parts.model().stream()
            .findFirst()
            .map(one -> new Predictor(one.open(columns, compute), columns, parts.logits()));
    float[] unknown = Prediction.ofClass(0, parts.classes().size()).logProbabilities();
    runners.put(
        new Group("model", Group.Role.MODEL, "", 1),
        rows ->
            model
                .map(one -> one.of(rows))
                .orElseGet(() -> Collections.nCopies(rows.size(), unknown)));
    runners.putAll(TableRecipe.named(parts.recipe()).load(parts, model, compute));
    runners.put(
        new Group("unusual", Group.Role.FLAG, "", 1, columns.names()),
        rows -> rows.stream().map(row -> new float[] {columns.flag(row)}).toList());
    layout = new Layout(parts.classes(), List.copyOf(runners.keySet()));
  }

  /** Trains the mutants that a recipe asks for. */
  public static Trained train(
      TableSubject subject, TableRecipe recipe, long seed, Compute compute, Progress progress) {
    Map<String, Integer> labels = new HashMap<>();
    subject
        .labels()
        .byId()
        .forEach((id, label) -> labels.put(id, subject.classes().indexOf(label)));
    List<String> ids = Folds.order(labels, seed);
    List<Trained.Reference> reference = new ArrayList<>();
    List<TableRecipe.Example> examples = new ArrayList<>();
    for (String id : ids) {
      int label = requireNonNull(labels.get(id));
      int fold = reference.size() % DefaultTableRecipe.FOLDS;
      reference.add(
          new Trained.Reference(
              requireNonNull(subject.rows().get(id)),
              label,
              fold,
              subject.labels().heldOut().contains(id)));
      examples.add(new TableRecipe.Example(subject.row(id), label, fold));
    }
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
            subject.hasIds() ? ids : List.of());
    List<Input> unlabeled =
        subject.rows().values().stream().filter(row -> !labels.containsKey(row.id())).toList();
    return new Trained(
        new TableKind(parts, unlabeled, compute), reference, recipe.name(), mutants.method(), seed);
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

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public boolean hasModel() {
    return !parts.model().isEmpty();
  }

  @Override
  public TableRow decode(Input input) {
    return parts.columns().read(Json.object(input.data(), "the input's data"));
  }

  @Override
  public List<Outcome> run(Group group, List<TableRow> inputs) {
    return run(group, inputs, Decision.TOP);
  }

  @Override
  public List<Outcome> run(Group group, List<TableRow> inputs, Decision decision) {
    boolean unanswered = group.role() == Group.Role.MODEL && !hasModel();
    return requireNonNull(runners.get(group)).run(inputs).stream()
        .map(
            scores ->
                unanswered ? Outcome.of(group, scores) : Outcome.decided(group, scores, decision))
        .toList();
  }

  @Override
  public long signature(TableRow row) {
    return parts.columns().signature(row);
  }

  @Override
  public List<float[]> embed(List<TableRow> rows) {
    return rows.stream().map(parts.columns()::embed).toList();
  }

  @Override
  public List<Input> unlabeled() {
    return unlabeled;
  }

  /** None, since another file may number its rows from 0 too. */
  @Override
  public Set<String> labeledIds() {
    return Set.of();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    parts.write(archive);
  }
}
