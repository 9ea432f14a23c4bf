package dev.mutarank.engine.node;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.kind.Folds;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.tensor.Compute;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Varied, cross-fitted model mutants, and a few input mutants. The networks differ from the model
 * on purpose: copies of it would share its blind spots.
 */
final class DefaultNodeRecipe implements NodeRecipe {

  private static final int FOLDS = 5;
  private static final int WIDTH = 32;
  private static final int EPOCHS = 40;
  private static final int STRUCTURE_MUTANTS = 4;
  private static final List<Float> FEATURE_OFFSETS = MutantPlan.offsets(0.1f, 0.2f, 2);

  /** In rows and edges recomputed per node. */
  private static final double STRUCTURE_BUDGET = 4_000;

  private static final double DEAREST_STRUCTURE_MUTANT = 50_000;
  private static final int COST_SAMPLE = 16;

  /** With more edges than this, hubs would make up most of what structure mutants cost. */
  private static final long EXACT_UP_TO = 500_000;

  private static final int NEIGHBOUR_CAP = 32;

  /** With fewer features than this, dropping half of them hides too much. */
  private static final int FEATURES_FOR_DROPOUT = 50;

  @Override
  public String name() {
    return Methods.DEFAULT;
  }

  @Override
  public MutantPlan plan(NodeSubject subject, Compute compute, Progress progress) {
    boolean logged = subject.model().isBlank();
    int cap = subject.graph().edges().count() > EXACT_UP_TO ? NEIGHBOUR_CAP : 0;
    int structure = logged ? 0 : structureMutants(subject, cap, compute, progress);
    List<Float> offsets = logged ? List.of() : FEATURE_OFFSETS;
    int labeledClasses = Set.copyOf(subject.labels().values()).size();
    if (!Folds.areEnough(subject.labels().size(), labeledClasses, progress)) {
      return new MutantPlan(structure, offsets, List.of(), Methods.CONFIDENCE, cap);
    }
    int inputs = subject.model().architecture().inputs();
    int classes = subject.classes().size();
    Schedule schedule =
        new Schedule(List.of(EPOCHS), 0.03f, 2e-4f, 0.5f, inputs < FEATURES_FOR_DROPOUT ? 0 : 0.5f);
    BiFunction<String, Architecture, MutantPlan.Stack> stack =
        (name, network) ->
            new MutantPlan.Stack(name, network, FOLDS, schedule, MutantPlan.Diet.TWO_WAY_FOLDS);
    Architecture sage = Architecture.of(inputs, Layer.Sage.of(WIDTH), Layer.Sage.of(classes));
    List<MutantPlan.Stack> stacks =
        new ArrayList<>(
            List.of(
                stack.apply(
                    "mlp",
                    Architecture.of(inputs, Layer.Linear.of(WIDTH), Layer.Linear.of(classes))),
                stack.apply(
                    "gcn", Architecture.of(inputs, Layer.Gcn.of(WIDTH), Layer.Gcn.of(classes))),
                stack.apply("sage", sage),
                stack.apply(
                    "appnp",
                    Architecture.of(
                        inputs,
                        Layer.Linear.of(WIDTH),
                        new Layer.Appnp(classes, true, 3, 0.15f)))));
    if (subject.graph().edges().oneWayCount() > 0) {
      stacks.add(
          new MutantPlan.Stack(
              "one-way-sage", sage, FOLDS, schedule, MutantPlan.Diet.ONE_WAY_FOLDS));
    }
    return new MutantPlan(structure, offsets, stacks, Methods.DEFAULT, cap);
  }

  /**
   * Fewer where a deep model or a dense graph makes each one dear, and none where each is like a
   * pass over a large graph.
   */
  private static int structureMutants(
      NodeSubject subject, int cap, Compute compute, Progress progress) {
    int nodes = subject.graph().nodes().count();
    int[] sample = Seeds.stream(0, "cost").ints(COST_SAMPLE, 0, nodes).toArray();
    StructureMutants draws =
        new StructureMutants(2, Arrays.stream(sample).mapToObj(String::valueOf).toList(), 0);
    double cost =
        GraphView.asGiven(subject.graph())
            .inference(subject.model(), compute)
            .costOfEach(
                Arrays.stream(sample)
                    .mapToObj(node -> draws.of(String.valueOf(node), Integer::parseInt).get(1))
                    .toList(),
                cap);
    if (cost > DEAREST_STRUCTURE_MUTANT) {
      progress.note(
          "Leaving out structure mutants: in this model and graph, one added edge changes too much to recompute for every node");
      return 0;
    }
    return (int) Math.max(1, Math.min(STRUCTURE_MUTANTS, STRUCTURE_BUDGET / cost));
  }
}
