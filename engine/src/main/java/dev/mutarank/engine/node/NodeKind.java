package dev.mutarank.engine.node;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.gnn.Inference;
import dev.mutarank.engine.gnn.Rewiring;
import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Nodes of a graph as inputs. A decoded input is the node's number. */
public final class NodeKind implements Kind<Integer> {
  public static final String NAME = "node";

  private final NodeParts parts;
  private final Nodes nodes;

  /** Per group, what gives [nodes][size, classes] scores for a batch. */
  private final Map<Group, Function<int[], List<float[]>>> runners = new LinkedHashMap<>();

  private final Layout layout;

  public NodeKind(NodeParts parts, Compute compute) {
    this.parts = parts;
    nodes = parts.graph().nodes();
    GraphView asGiven = GraphView.asGiven(parts.graph());
    Inference model = asGiven.inference(parts.model(), compute);
    runners.put(new Group("model", Group.Role.MODEL, "", 1), batch -> rows(model.predict(batch)));
    addInputMutants(model);
    Map<MutantPlan.Diet, GraphView> views =
        GraphView.byDiet(parts.graph(), parts.settings().scaling());
    if (parts.settings().kill().isEmpty()) {
      addModelMutants(views, compute);
    } else {
      addRepeatedMutants(parts.settings().kill().get(0), model, asGiven, compute);
    }
    if (parts.settings().stacks().stream().anyMatch(stack -> stack.diet().isCrossFitted())) {
      addContext(requireNonNull(views.get(MutantPlan.Diet.TWO_WAY_FOLDS)));
    }
    layout = new Layout(parts.settings().classes(), List.copyOf(runners.keySet()));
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
  public Integer decode(Input input) {
    int node = nodes.number(input.id());
    if (node < 0) {
      throw new BadInputException(
          "the graph has no node "
              + BadInputException.quote(input.id())
              + "; check the id, or prepare a bundle from a graph that has it");
    }
    return node;
  }

  @Override
  public List<Outcome> run(Group group, List<Integer> inputs) {
    int[] batch = inputs.stream().mapToInt(Integer::intValue).toArray();
    return requireNonNull(runners.get(group)).apply(batch).stream()
        .map(scores -> Outcome.of(group, scores))
        .toList();
  }

  @Override
  public List<Input> unlabeled() {
    return nodes.ids().stream().filter(id -> !labeledIds().contains(id)).map(Input::of).toList();
  }

  @Override
  public Set<String> labeledIds() {
    return parts.settings().labels().keySet();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    parts.write(archive);
  }

  NodeParts parts() {
    return parts;
  }

  private void addModelMutants(Map<MutantPlan.Diet, GraphView> views, Compute compute) {
    for (int i = 0; i < parts.stacks().size(); i++) {
      NodeParts.StackName stack = parts.settings().stacks().get(i);
      Inference mutants =
          requireNonNull(views.get(stack.diet())).inference(parts.stacks().get(i), compute);
      Group.Role role = stack.diet().isCrossFitted() ? Group.Role.CROSS_FITTED : Group.Role.MUTANTS;
      runners.put(
          new Group(stack.name(), role, Group.MODEL_FAMILY, parts.stacks().get(i).members()),
          batch -> rows(mutants.predict(batch)));
    }
  }

  private void addRepeatedMutants(
      StatisticalKill kill, Inference model, GraphView view, Compute compute) {
    Inference original = view.inference(parts.stacks().get(0), compute);
    for (int i = 1; i < parts.stacks().size(); i++) {
      Inference mutants = view.inference(parts.stacks().get(i), compute);
      runners.put(
          new Group(
              parts.settings().stacks().get(i).name(),
              Group.Role.MUTANTS,
              Group.MODEL_FAMILY,
              parts.stacks().get(i).members() / kill.runs()),
          batch -> {
            Tensor answers = model.predict(batch);
            Tensor originalRuns = original.predict(batch);
            Tensor mutantRuns = mutants.predict(batch);
            return IntStream.range(0, batch.length)
                .mapToObj(
                    node ->
                        kill.verdicts(
                            Outcome.largest(answers.row(node), 0, answers.shape()[2]),
                            originalRuns.row(node),
                            mutantRuns.row(node)))
                .toList();
          });
    }
  }

  private void addInputMutants(Inference model) {
    NodeParts.Settings settings = parts.settings();
    StructureMutants structure =
        new StructureMutants(
            settings.structureMutants(), numbers(settings.endpoints()), settings.seed());
    if (structure.count() > 0) {
      runners.put(
          new Group("structure", Group.Role.MUTANTS, "structure", structure.count()),
          batch -> {
            List<Rewiring> mutants =
                Arrays.stream(batch)
                    .boxed()
                    .flatMap(node -> structure.of(node, nodes.ids().get(node)).stream())
                    .toList();
            return rows(
                model
                    .predictRewired(mutants)
                    .reshape(batch.length, structure.count(), settings.classes().size()));
          });
    }
    float[] factors =
        new FloatArrayList(settings.featureOffsets().stream().map(offset -> 1 + offset).toList())
            .toFloatArray();
    if (factors.length > 0) {
      runners.put(
          new Group("feature", Group.Role.MUTANTS, "feature", factors.length),
          batch -> rows(model.predictScaled(batch, factors)));
    }
  }

  private void addContext(GraphView view) {
    int classes = parts.settings().classes().size();
    int[] labels =
        nodes.ids().stream()
            .mapToInt(id -> parts.settings().labels().getOrDefault(id, -1))
            .toArray();
    NearbyLabels nearby = new NearbyLabels(view.edges(), labels, classes);
    SimilarLabels similar =
        new SimilarLabels(view.features(), numbers(parts.settings().voters()), labels, classes);
    runners.put(
        new Group("nearby", Group.Role.CONTEXT, "", NearbyLabels.SIGNALS),
        batch -> Arrays.stream(batch).mapToObj(nearby::of).toList());
    runners.put(
        new Group("similar", Group.Role.CONTEXT, "", 1),
        batch -> Arrays.stream(batch).mapToObj(similar::of).toList());
  }

  /** A changed graph may have lost some of the bundle's nodes. */
  private int[] numbers(List<String> ids) {
    return ids.stream().mapToInt(nodes::number).filter(node -> node >= 0).toArray();
  }

  private static List<float[]> rows(Tensor scores) {
    return IntStream.range(0, scores.shape()[0]).mapToObj(scores::row).toList();
  }
}
