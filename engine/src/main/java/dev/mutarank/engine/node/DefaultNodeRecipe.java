package dev.mutarank.engine.node;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Layer;
import dev.mutarank.engine.gnn.Schedule;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.tensor.Compute;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Varied, cross-fitted model mutants, and a few input mutants. The networks differ from the model
 * on purpose: copies of it would share its blind spots.
 */
final class DefaultNodeRecipe implements NodeRecipe {
  private static final int FEWEST_LABELS = 50;
  private static final int FOLDS = 5;
  private static final int WIDTH = 32;
  private static final int EPOCHS = 40;
  private static final int STRUCTURE_MUTANTS = 4;
  private static final List<Float> FEATURE_OFFSETS = MutantPlan.offsets(0.1f, 0.2f, 2);

  /** With fewer features than this, dropping half of them hides too much. */
  private static final int FEATURES_FOR_DROPOUT = 50;

  @Override
  public String name() {
    return Methods.DEFAULT;
  }

  @Override
  public MutantPlan plan(NodeSubject subject, Compute compute, Progress progress) {
    int labeledClasses = Set.copyOf(subject.labels().values()).size();
    if (subject.labels().size() < FEWEST_LABELS || labeledClasses < 2) {
      progress.warn(
          "falling back to the model's own confidence: mutants need %d labels of 2 or more classes, and there are %d of %d"
              .formatted(FEWEST_LABELS, subject.labels().size(), labeledClasses));
      return new MutantPlan(STRUCTURE_MUTANTS, FEATURE_OFFSETS, List.of(), Methods.CONFIDENCE);
    }
    int inputs = subject.model().architecture().inputs();
    int classes = subject.classes().size();
    Schedule schedule =
        new Schedule(List.of(EPOCHS), 0.03f, 2e-4f, 0.5f, inputs < FEATURES_FOR_DROPOUT ? 0 : 0.5f);
    Map<String, Architecture> networks = new LinkedHashMap<>();
    networks.put("mlp", Architecture.of(inputs, Layer.Linear.of(WIDTH), Layer.Linear.of(classes)));
    networks.put("gcn", Architecture.of(inputs, Layer.Gcn.of(WIDTH), Layer.Gcn.of(classes)));
    networks.put("sage", Architecture.of(inputs, Layer.Sage.of(WIDTH), Layer.Sage.of(classes)));
    networks.put(
        "appnp",
        Architecture.of(inputs, Layer.Linear.of(WIDTH), new Layer.Appnp(classes, true, 3, 0.15f)));
    List<MutantPlan.Stack> stacks =
        networks.entrySet().stream()
            .map(
                network ->
                    new MutantPlan.Stack(
                        network.getKey(), network.getValue(), FOLDS, schedule, true))
            .toList();
    return new MutantPlan(STRUCTURE_MUTANTS, FEATURE_OFFSETS, stacks, Methods.DEFAULT);
  }
}
