package dev.mutarank.engine.table.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.kind.internal.Probe;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.table.Column;
import dev.mutarank.engine.table.Columns;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableParts;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.TableRow;
import dev.mutarank.engine.table.TreeStack;
import dev.mutarank.engine.tensor.Compute;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * A table's cross-fitted trees and linear models, for a kind that turns its inputs into rows of
 * numbers. Each member may read a row of its own, so that a row can hold what labels say without
 * showing the member its fold.
 */
public record NumberMutants(Columns columns, TableRecipe.Mutants mutants) {
  public static final int FOLDS = 5;

  /** {@code byMember} has the same labels, with the rows that each member reads. */
  public record Examples(List<List<TableRecipe.Example>> byMember, int classes) {}

  public static TableRecipe.Example example(float[] row, DealtLabel label) {
    return new TableRecipe.Example(row(row), label.label(), label.fold());
  }

  public static NumberMutants train(Examples examples, long seed, Progress progress) {
    List<TableRecipe.Example> first = examples.byMember.get(0);
    Columns columns =
        new Columns(
            IntStream.range(0, first.get(0).row().values().length)
                .mapToObj(place -> column(place, first))
                .toList(),
            0);
    return new NumberMutants(columns, TableKind.mutantsOf(columns, examples, seed, progress));
  }

  /** One probe for each sort of mutant. {@code rowOf} gives an input's row for a member. */
  public <T> List<Probe<T>> probes(
      List<String> classes, BiFunction<T, Integer, float[]> rowOf, Compute compute) {
    List<Map<Group, TableRecipe.Runner>> members =
        IntStream.range(0, FOLDS).mapToObj(member -> load(member, classes, compute)).toList();
    return members.get(0).keySet().stream()
        .map(group -> Probe.<T>of(group, batch -> run(members, group, batch, rowOf)))
        .toList();
  }

  private static <T> List<float[]> run(
      List<Map<Group, TableRecipe.Runner>> members,
      Group group,
      List<T> batch,
      BiFunction<T, Integer, float[]> rowOf) {
    return TableKind.perRow(
        IntStream.range(0, FOLDS)
            .mapToObj(
                member ->
                    requireNonNull(members.get(member).get(group))
                        .run(batch.stream().map(input -> row(rowOf.apply(input, member))).toList()))
            .toList());
  }

  /** One member of each sort, as a stack of one. */
  private Map<Group, TableRecipe.Runner> load(int member, List<String> classes, Compute compute) {
    TableRecipe.Mutants own =
        new TableRecipe.Mutants(
            mutants.method(),
            mutants.stacks().stream()
                .map(
                    all ->
                        new TreeStack(all.name(), List.of(all.members().get(member)), all.floor()))
                .toList(),
            List.of(),
            List.of(mutants.linear().get(member)),
            List.of());
    TableParts parts =
        new TableParts(Methods.DEFAULT, 0, classes, columns, List.of(), false, own, List.of());
    return TableRecipe.named(Methods.DEFAULT).load(parts, Optional.empty(), compute);
  }

  private static TableRow row(float[] numbers) {
    return new TableRow(Scores.doubles(numbers), List.of());
  }

  private static Column column(int place, List<TableRecipe.Example> examples) {
    double[] values =
        examples.stream().mapToDouble(one -> one.row().values()[place]).sorted().toArray();
    return new Column(
        String.valueOf(place),
        Column.Type.NUMBER,
        List.of(),
        values[values.length / 2],
        Math.sqrt(StatUtils.populationVariance(values)),
        values[0],
        values[values.length - 1],
        false,
        false);
  }
}
