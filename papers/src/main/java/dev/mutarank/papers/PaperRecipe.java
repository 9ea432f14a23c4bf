package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.node.ModelSetting;
import dev.mutarank.engine.node.MutantPlan;
import dev.mutarank.engine.node.NodeRecipe;
import dev.mutarank.engine.node.NodeSubject;
import dev.mutarank.engine.tensor.Compute;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * NodeRank as published: the authors' grids of model mutants, hundreds of input mutants, and a
 * ranker on kill bits alone.
 */
public final class PaperRecipe implements NodeRecipe {
  private static final int STRUCTURE_MUTANTS = 265;

  /**
   * Past two hops a structure mutant changes much of the graph, and costs about fifty times more.
   */
  private static final int STRUCTURE_MUTANTS_WHEN_DEEP = 32;

  private static final int FEATURE_MUTANTS = 147;
  private static final int WIDTHS = 3;

  @Override
  public String name() {
    return "paper";
  }

  @Override
  public MutantPlan plan(NodeSubject subject, Compute compute, Progress progress) {
    if (subject.model().isBlank()) {
      throw new BadInputException(
          "the paper's mutants are variants of the model; give --model, or use the default recipe");
    }
    BitMethod.requireBothOutcomes(subject.mistakes(compute), subject.labels().size());
    Learner.requireLibraries(List.of(Learner.values()));
    Architecture model = subject.model().architecture().trainable();
    int structure = model.hops() <= 2 ? STRUCTURE_MUTANTS : STRUCTURE_MUTANTS_WHEN_DEEP;
    return new MutantPlan(
        structure,
        MutantPlan.offsets(0.005f, 0.015f, FEATURE_MUTANTS),
        stacks(model),
        PaperMethods.NODERANK);
  }

  /**
   * The grid, and one more mutant for each setting that the paper's text lists and its grid leaves
   * out.
   */
  static List<MutantPlan.Stack> stacks(Architecture model) {
    Grid grid = gridFor(model.layers().get(0));
    List<Architecture> mutants = widths(model);
    for (ModelSetting setting : grid.settings()) {
      mutants =
          mutants.stream()
              .flatMap(mutant -> Stream.concat(Stream.of(mutant), setting.change(mutant).stream()))
              .toList();
    }
    List<MutantPlan.Stack> stacks = new ArrayList<>();
    MutantPlan.Diet diet = MutantPlan.Diet.AS_THE_MODEL;
    for (Architecture mutant : mutants) {
      stacks.add(
          new MutantPlan.Stack(
              "grid" + stacks.size(), mutant, grid.copies(), grid.schedule(), diet));
    }
    Schedule single = Schedule.usual(grid.schedule().lastEpoch());
    for (ModelSetting setting : ModelSetting.values()) {
      if (setting != ModelSetting.WIDTH && !grid.settings().contains(setting)) {
        String name = setting.name().toLowerCase(Locale.ROOT);
        setting
            .change(model)
            .ifPresent(mutant -> stacks.add(new MutantPlan.Stack(name, mutant, 1, single, diet)));
      }
    }
    return stacks;
  }

  /** Mutants that differ only in their epochs are one training run, kept at each of them. */
  private record Grid(List<ModelSetting> settings, int copies, Schedule schedule) {}

  private static Grid gridFor(Layer first) {
    if (first instanceof Layer.Gcn) {
      // The grid also flips "cached", which changes nothing on a fixed graph: that is a second
      // copy.
      return new Grid(
          List.of(ModelSetting.NORMALIZE, ModelSetting.IMPROVED, ModelSetting.SELF_LOOPS),
          2,
          Schedule.usual(60));
    }
    if (first instanceof Layer.Gat) {
      return new Grid(
          List.of(
              ModelSetting.HEADS,
              ModelSetting.NEGATIVE_SLOPE,
              ModelSetting.SELF_LOOPS,
              ModelSetting.BIAS),
          1,
          Schedule.usual(40, 50, 55, 60));
    }
    return new Grid(List.of(ModelSetting.NORMALIZE), 1, Schedule.usual(10, 45, 50, 70));
  }

  /** One to three channels wider; a model of one layer has no hidden width to change. */
  private static List<Architecture> widths(Architecture model) {
    return Stream.iterate(model, mutant -> ModelSetting.WIDTH.change(mutant).orElse(mutant))
        .skip(1)
        .limit(WIDTHS)
        .toList();
  }
}
