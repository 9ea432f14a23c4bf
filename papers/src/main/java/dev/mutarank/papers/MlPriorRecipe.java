package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.table.Columns;
import dev.mutarank.engine.table.OnnxModel;
import dev.mutarank.engine.table.Predictor;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableParts;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.TableRow;
import dev.mutarank.engine.table.TableSubject;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * MLPrior as published: edited copies of the model, inputs with columns set to zero, and the row's
 * own attributes. Nothing is trained, so a bundle keeps only the seed that the mutants follow from.
 */
public final class MlPriorRecipe implements TableRecipe {
  private static final int INPUT_MUTANTS = 20;
  private static final int NEIGHBOURS_INPUT_MUTANTS = 5;
  private static final int MOST_ZEROED = 4;
  private static final int CUT_OFFS = 100;

  @Override
  public String name() {
    return "paper";
  }

  @Override
  public Mutants train(
      TableSubject subject, List<Example> examples, long seed, Compute compute, Progress progress) {
    if (subject.model().isEmpty()) {
      throw new BadInputException(
          "the paper's mutants are copies of the model; give --model, or use the default recipe");
    }
    Learner.requireLibraries(List.of(Learner.XGBOOST));
    return new Mutants(MlPrior.NAME, List.of(), List.of());
  }

  @Override
  public Map<Group, Runner> load(TableParts parts, Optional<Predictor> loaded, Compute compute) {
    Predictor model = loaded.orElseThrow();
    Columns columns = parts.columns();
    Optional<OnnxEdit> edit =
        parts.model().get(0) instanceof OnnxModel onnx ? OnnxEdit.of(onnx) : Optional.empty();
    SplittableRandom random = Seeds.stream(parts.seed(), "model mutants");
    Map<Group, Runner> groups = new LinkedHashMap<>();
    if (edit.isPresent()) {
      List<Predictor> copies =
          Stream.generate(() -> edit.get().apply((OnnxModel) parts.model().get(0), random))
              .limit(edit.get().count())
              .map(copy -> new Predictor(copy.open(columns, compute), columns, parts.logits()))
              .toList();
      groups.put(
          modelMutants(copies.size()),
          rows -> TableKind.perRow(Parallel.map(copies, copy -> copy.of(rows))));
    } else {
      groups.put(modelMutants(CUT_OFFS), cutOffs(model, parts.classes().size(), random));
    }
    int inputMutants =
        edit.equals(Optional.of(OnnxEdit.NEIGHBOURS)) ? NEIGHBOURS_INPUT_MUTANTS : INPUT_MUTANTS;
    groups.put(
        new Group("zeroed", Group.Role.MUTANTS, "input", inputMutants),
        zeroed(model, inputMutants, Seeds.stream(parts.seed(), "input mutants")));
    groups.put(
        new Group("attributes", Group.Role.ATTRIBUTES, "", columns.size(), columns.names()),
        rows -> rows.stream().map(row -> attributes(row, columns)).toList());
    return groups;
  }

  private static Group modelMutants(int count) {
    return new Group("edited", Group.Role.MUTANTS, Group.MODEL_FAMILY, count);
  }

  /**
   * With two classes the cut-off moves to between 0.3 and 0.8; with more, each class's probability
   * by up to a fifth.
   */
  private static Runner cutOffs(Predictor model, int classes, SplittableRandom random) {
    float[] shifts = new float[CUT_OFFS * classes];
    for (int i = 0; i < shifts.length; i++) {
      double cut = random.nextDouble(0.3, 0.8);
      double factor = classes > 2 ? random.nextDouble(0.8, 1.2) : i % 2 == 0 ? 1 : (1 - cut) / cut;
      shifts[i] = (float) Math.log(factor);
    }
    return rows ->
        model.of(rows).stream()
            .map(logs -> Tensor.vector(shifts.length, i -> shifts[i] + logs[i % classes]).data())
            .toList();
  }

  /**
   * Each mutant zeroes the same one to four columns in every row. A category's zero is the first by
   * name.
   */
  private static Runner zeroed(Predictor model, int count, SplittableRandom random) {
    List<int[]> mutants =
        Stream.generate(
                () ->
                    Arrays.stream(Seeds.permutation(model.columns().required(), random))
                        .limit(1 + random.nextInt(MOST_ZEROED))
                        .toArray())
            .limit(count)
            .toList();
    return rows ->
        TableKind.perRow(
            Parallel.map(
                mutants,
                columns -> model.of(rows.stream().map(row -> zero(row, columns)).toList())));
  }

  private static TableRow zero(TableRow row, int[] columns) {
    TableRow changed = row;
    for (int column : columns) {
      changed = changed.with(column, 0);
    }
    return changed;
  }

  /** The paper scales some columns, which makes no difference to trees. */
  private static float[] attributes(TableRow row, Columns columns) {
    double[] cells = row.values();
    return Tensor.vector(
            columns.size(), i -> Double.isNaN(cells[i]) ? columns.get(i).lowest() - 1 : cells[i])
        .data();
  }
}
