package dev.mutarank.engine.node;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.gnn.Inference;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.Rewiring;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphUpdate;
import dev.mutarank.engine.graph.GraphUpdates;
import dev.mutarank.engine.graph.LiveGraph;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Nodes of a graph as inputs. A decoded input is the node's number. */
public final class NodeKind extends LoadedKind<Integer> {
  public static final String NAME = "node";

  private static final int EMBEDDING = 96;

  private final NodeParts parts;
  private final LiveGraph graph;
  private final List<FeatureRow> scaled;
  private final List<Inference> inferences = new ArrayList<>();
  private final LabelContext context;

  private final Compute compute;

  public NodeKind(NodeParts parts, Compute compute) {
    this(parts, parts.graph(), compute);
  }

  /** The bundle's model and mutants on another graph. */
  NodeKind(NodeParts parts, Graph start, Compute compute) {
    super(NAME, parts.settings().classes());
    this.parts = parts;
    this.compute = compute;
    graph = new LiveGraph(start);
    scaled =
        new ArrayList<>(
            graph.features().parallelStream().map(parts.settings().scaling()::apply).toList());
    GraphView asGiven = new GraphView(graph.edges(), graph.features());
    Inference model = inference(asGiven, parts.model(), compute);
    addOnNodes(MODEL, batch -> model.predict(batch).rows());
    addInputMutants(model);

    if (parts.settings().kill().isEmpty()) {
      addModelMutants(GraphView.byDiet(asGiven, graph.links(), scaled), compute);
    } else {
      addRepeatedMutants(parts.settings().kill().get(0), model, asGiven, compute);
    }
    context = new LabelContext(parts, graph);
    if (parts.settings().stacks().stream().anyMatch(stack -> stack.diet().isCrossFitted())) {
      addContext();
    }
  }

  @Override
  public Integer decode(Input input) {
    return super.decode(input);
  }

  @Override
  public Integer read(ParsedInput input) {
    int node = graph.number(input.id());
    if (node < 0) {
      throw new BadInputException(
          "the graph has no node "
              + BadInputException.quote(input.id())
              + "; check the id, or add the node to the graph first");
    }
    return node;
  }

  /** Without a threshold the model casts no vote, so the pool takes its probabilities unclipped. */
  @Override
  protected boolean votesBy(Decision decision) {
    boolean hasThreshold = !decision.equals(Decision.TOP) && hasModel();
    if (hasThreshold && !parts.settings().kill().isEmpty()) {
      throw new BadInputException(
          "--threshold does not apply to --kill statistical; leave one of them out");
    }
    return hasThreshold;
  }

  @Override
  public boolean hasModel() {
    return !parts.model().isBlank();
  }

  @Override
  public String device() {
    return compute.deviceName();
  }

  /** Duplicates have nearly the same features, and the very same neighbours. */
  @Override
  public long signature(Integer node) {
    Signature signature = new Signature();
    FeatureRow row = graph.features().get(node);
    float[] scale = parts.settings().scaling().scale();
    for (int i = 0; i < row.columns().length; i++) {
      signature.addNear(row.columns()[i], row.values()[i] * scale[row.columns()[i]]);
    }
    // A sum, since nodes are numbered in the order of their arrival.
    return signature
        .add(
            Arrays.stream(graph.links().sources(node))
                .mapToLong(other -> new Signature().add(graph.ids().get(other)).value())
                .sum())
        .value();
  }

  /** A node is as familiar as its own features are. */
  @Override
  public List<float[]> embed(List<Integer> nodes) {
    int width = parts.settings().scaling().scale().length;
    return nodes.stream()
        .map(node -> width <= EMBEDDING ? scaled.get(node).dense(width) : folded(scaled.get(node)))
        .toList();
  }

  /** The support for each class from live labels near a node, then its own features. */
  @Override
  public List<float[]> vectors(List<Integer> nodes) {
    Iterator<float[]> own = embed(nodes).iterator();
    return nodes.stream()
        .map(node -> Vectors.joined(List.of(context.liveSupport(node), own.next())))
        .toList();
  }

  private static float[] folded(FeatureRow row) {
    float[] folded = new float[EMBEDDING];
    IntStream.range(0, row.columns().length)
        .forEach(i -> Vectors.addAt(folded, row.columns()[i], row.values()[i]));
    return folded;
  }

  @Override
  public void follow(List<Surroundings.Logged> changes) {
    for (Surroundings.Logged change : changes) {
      GraphUpdate update = GraphUpdates.stored(change.json());
      Optional<NodeLabel> label = NodeLabel.of(update, change.json());
      if (label.isPresent()) {
        context.put(label.get());
        continue;
      }
      if (update instanceof GraphUpdate.RemoveNode erased && erased.barredUntil() > 0) {
        context.put(new NodeLabel(erased.id(), ""));
      }
      graph.apply(update, context::edgesChanged);
      inferences.forEach(Inference::edgesChanged);
      if (update instanceof GraphUpdate.PutNode put) {
        int node = graph.number(put.id());
        FeatureRow row = parts.settings().scaling().apply(graph.features().get(node));
        if (node == scaled.size()) {
          scaled.add(row);
        }
        scaled.set(node, row);
        inferences.forEach(Inference::featuresChanged);
      }
    }
  }

  @Override
  public List<Input> unlabeled() {
    return graph.ids().stream()
        .filter(id -> graph.number(id) >= 0 && !labeledIds().contains(id))
        .map(Input::of)
        .toList();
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

  private void addOnNodes(Group group, Function<int[], List<float[]>> run) {
    add(group, nodes -> run.apply(nodes.stream().mapToInt(Integer::intValue).toArray()));
  }

  private Inference inference(GraphView view, Network network, Compute compute) {
    Inference inference = view.inference(network, compute);
    inferences.add(inference);
    return inference;
  }

  private void addModelMutants(Map<MutantPlan.Diet, GraphView> views, Compute compute) {
    for (int i = 0; i < parts.stacks().size(); i++) {
      NodeParts.StackName stack = parts.settings().stacks().get(i);
      Inference mutants =
          inference(requireNonNull(views.get(stack.diet())), parts.stacks().get(i), compute);
      Group.Role role = stack.diet().isCrossFitted() ? Group.Role.CROSS_FITTED : Group.Role.MUTANTS;
      addOnNodes(
          new Group(stack.name(), role, Group.MODEL_FAMILY, parts.stacks().get(i).members()),
          batch -> mutants.predict(batch).rows());
    }
  }

  private void addRepeatedMutants(
      StatisticalKill kill, Inference model, GraphView view, Compute compute) {
    Inference original = inference(view, parts.stacks().get(0), compute);
    for (int i = 1; i < parts.stacks().size(); i++) {
      Inference mutants = inference(view, parts.stacks().get(i), compute);
      addOnNodes(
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
    StructureMutants structure = parts.structure();
    if (structure.count() > 0) {
      addOnNodes(
          new Group("structure", Group.Role.MUTANTS, "structure", structure.count()),
          batch -> {
            List<Rewiring> mutants =
                Arrays.stream(batch)
                    .boxed()
                    .flatMap(node -> structure.of(graph.ids().get(node), graph::number).stream())
                    .toList();
            return model
                .predictRewired(mutants, settings.neighbourCap())
                .reshape(batch.length, structure.count(), settings.classes().size())
                .rows();
          });
    }
    float[] factors =
        new FloatArrayList(settings.featureOffsets().stream().map(offset -> 1 + offset).toList())
            .toFloatArray();
    if (factors.length > 0) {
      addOnNodes(
          new Group("feature", Group.Role.MUTANTS, "feature", factors.length),
          batch -> model.predictScaled(batch, factors).rows());
    }
  }

  private void addContext() {
    addOnNodes(
        new Group("nearby", Group.Role.CONTEXT, "", NearbyLabels.SIGNALS),
        batch -> Arrays.stream(batch).mapToObj(context::nearby).toList());
    addOnNodes(
        new Group("similar", Group.Role.CONTEXT, "", 1),
        batch ->
            Arrays.stream(batch)
                .mapToObj(node -> context.votes(graph.ids().get(node), scaled.get(node)))
                .toList());
  }
}
