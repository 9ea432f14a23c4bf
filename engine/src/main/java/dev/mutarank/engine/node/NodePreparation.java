package dev.mutarank.engine.node;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.gnn.Examples;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.gnn.Training;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.Nodes;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.tensor.Compute;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Trains the model mutants that a recipe asks for, and freezes the random choices. */
public final class NodePreparation {
  private static final int ENDPOINTS = 1024;
  private static final int VOTERS = 4096;

  /** Mutants train on all labels, and the pool and the ranker on this many. */
  private static final int MOST_REFERENCE = 50_000;

  private final NodeSubject subject;
  private final MutantPlan plan;
  private final long seed;
  private final List<Trained.Reference> reference;
  private final FeatureScaling scaling;

  private NodePreparation(NodeSubject subject, MutantPlan plan, long seed) {
    this.subject = subject;
    this.plan = plan;
    this.seed = seed;
    reference = dealFolds();
    Nodes nodes = subject.graph().nodes();
    scaling = FeatureScaling.fit(nodes.features(), nodes.featureNames().size());
  }

  public static Trained train(
      NodeSubject subject,
      NodeRecipe recipe,
      Optional<StatisticalKill> kill,
      long seed,
      Compute compute,
      Progress progress) {
    MutantPlan once = recipe.plan(subject, compute, progress);
    MutantPlan plan =
        kill.map(rule -> rule.repeat(once, subject.model().architecture().trainable()))
            .orElse(once);
    NodePreparation preparation = new NodePreparation(subject, plan, seed);
    NodeKind kind = new NodeKind(preparation.parts(kill, compute, progress), compute);
    List<Trained.Reference> all = preparation.reference;
    return new Trained(
        kind,
        all.size() <= MOST_REFERENCE
            ? all
            : Seeds.sample(all, MOST_REFERENCE, Seeds.stream(seed, "reference")),
        recipe.name(),
        plan.method(),
        seed);
  }

  /**
   * Like {@link #train} for another model of the same graph and labels, reusing model mutants that
   * do not depend on the model.
   */
  public static Trained forModel(Trained trained, NodeSubject subject, Compute compute) {
    int structureMutants =
        NodeRecipe.named(trained.recipe())
            .plan(subject, compute, Progress.SILENT)
            .structureMutants();
    NodeKind kind =
        new NodeKind(
            ((NodeKind) trained.kind()).parts().withModel(subject.model(), structureMutants),
            compute);
    return new Trained(
        kind, trained.reference(), trained.recipe(), trained.method(), trained.seed());
  }

  /** Deals each class evenly over the folds. */
  private List<Trained.Reference> dealFolds() {
    int folds =
        plan.stacks().stream()
            .filter(MutantPlan.Stack::crossFitted)
            .mapToInt(MutantPlan.Stack::members)
            .findAny()
            .orElse(1);
    return DealtLabel.deal(subject.labels(), folds, seed).stream()
        .map(one -> one.of(Input.of(one.id()), subject.heldOut()))
        .toList();
  }

  private NodeParts parts(Optional<StatisticalKill> kill, Compute compute, Progress progress) {
    Graph graph = subject.graph();
    Map<MutantPlan.Diet, GraphView> views = GraphView.byDiet(graph, scaling);
    long epochs = plan.stacks().stream().mapToLong(stack -> stack.schedule().lastEpoch()).sum();
    AtomicLong done = new AtomicLong();
    Runnable afterEpoch =
        () -> {
          synchronized (done) {
            progress.advance("Training mutants", done.incrementAndGet(), epochs);
          }
        };
    List<Network> networks =
        Parallel.map(
                plan.stacks(),
                stack -> train(stack, requireNonNull(views.get(stack.diet())), compute, afterEpoch))
            .stream()
            .flatMap(List::stream)
            .toList();
    List<NodeParts.StackName> names =
        plan.stacks().stream().flatMap(NodePreparation::namesOf).toList();
    NodeParts.Settings settings =
        new NodeParts.Settings(
            seed,
            subject.classes(),
            new TreeMap<>(subject.labels()),
            plan.structureMutants(),
            sample(graph.nodes().ids(), ENDPOINTS, "endpoints"),
            plan.featureOffsets(),
            names,
            scaling,
            sample(subject.labels().keySet(), VOTERS, "voters"),
            kill.stream().toList(),
            plan.neighbourCap());
    return new NodeParts(graph, settings, subject.model(), networks);
  }

  private List<Network> train(
      MutantPlan.Stack stack, GraphView view, Compute compute, Runnable afterEpoch) {
    SplittableRandom random = Seeds.stream(seed, "mutants/" + stack.name());
    Network start = Network.random(stack.architecture(), stack.members(), random);
    return Training.run(
        start,
        view.edges(),
        view.features(),
        examples(stack),
        stack.schedule(),
        random,
        compute,
        afterEpoch);
  }

  /**
   * Mutants without folds stay off held-out labels, so that their kills there are as they will be
   * in service.
   */
  private Examples examples(MutantPlan.Stack stack) {
    boolean takesAll =
        stack.crossFitted() || reference.stream().allMatch(Trained.Reference::heldOut);
    List<Trained.Reference> labels =
        reference.stream().filter(label -> takesAll || !label.heldOut()).toList();
    return new Examples(
        labels.stream()
            .mapToInt(label -> subject.graph().nodes().number(label.input().id()))
            .toArray(),
        labels.stream().mapToInt(Trained.Reference::label).toArray(),
        labels.stream().mapToInt(label -> stack.crossFitted() ? label.fold() : -1).toArray());
  }

  /** One name per epoch at which the stack is kept. */
  private static Stream<NodeParts.StackName> namesOf(MutantPlan.Stack stack) {
    List<Integer> kept = stack.schedule().epochs();
    return kept.stream()
        .map(
            epoch ->
                new NodeParts.StackName(
                    kept.size() == 1 ? stack.name() : stack.name() + "@" + epoch, stack.diet()));
  }

  private List<String> sample(Collection<String> ids, int size, String purpose) {
    return Seeds.sample(ids.stream().sorted().toList(), size, Seeds.stream(seed, purpose));
  }
}
