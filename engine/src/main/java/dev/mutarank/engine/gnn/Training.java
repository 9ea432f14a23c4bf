package dev.mutarank.engine.gnn;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.index.NDIndex;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.tensor.Adam;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Trains a stack of networks on the receptive field of the labeled nodes, or where that is large,
 * on another part of it in each epoch.
 */
public final class Training {

  /** An epoch reads no more nodes than this. */
  public static final int MOST_NODES = Subgraphs.MOST_ROWS;

  private static final int MASK_SHIFTS = 1 << 16;

  private final Schedule schedule;
  private final SplittableRandom random;
  private final Compute compute;
  private final ForwardPass pass;
  private final Supplier<Lesson> lessons;
  private final NDArray dropoutMasks;
  private final Adam adam;

  /** What an epoch learns from, on the device. */
  private record Lesson(
      List<Hop> hops,
      FeatureMatrix features,
      UnaryOperator<NDArray> allFeatures,
      NDArray lossWeights) {}

  private Training(
      Network start,
      Edges edges,
      List<FeatureRow> rows,
      Examples examples,
      Schedule schedule,
      SplittableRandom random,
      Compute compute) {
    this.schedule = schedule;
    this.random = random;
    this.compute = compute;
    Architecture architecture = start.architecture();
    Plan plan = Plan.of(edges, architecture, examples.nodes());
    pass = new ForwardPass(start, compute);
    Function<Subgraphs.Draw, Lesson> upload =
        draw -> {
          FeatureMatrix features =
              FeatureMatrix.of(rows, draw.plan().inputNodes(), architecture.inputs());
          return new Lesson(
              Hop.of(draw.plan(), compute),
              features,
              features.upload(compute),
              compute.upload(draw.examples().lossWeights(start.members(), architecture.classes())));
        };
    if (Subgraphs.areNeededFor(plan)) {
      Subgraphs subgraphs = new Subgraphs(edges, architecture, examples, random.split());
      lessons = () -> upload.apply(subgraphs.next());
    } else {
      Lesson whole = upload.apply(new Subgraphs.Draw(examples, plan));
      // One pass outside the epochs' scopes builds the hops' matrices, so that all epochs share
      // them.
      pass.logits(pass.projectFeatures(whole.allFeatures()), whole.hops(), hidden -> hidden);
      lessons = () -> whole;
    }
    int widest = architecture.layers().stream().mapToInt(Layer::outputs).max().orElseThrow();
    int mostRows = Math.min(plan.inputNodes().length, Subgraphs.MOST_ROWS);
    dropoutMasks = masks(Math.multiplyExact(mostRows, start.members() * widest) + MASK_SHIFTS);
    adam = new Adam(pass.weights().values());
  }

  /**
   * Trains {@code start} and returns it as it is after each of the schedule's epochs. The same
   * arguments give the same weights. Several threads may train at once.
   */
  public static List<Network> run(
      Network start,
      Edges edges,
      List<FeatureRow> features,
      Examples examples,
      Schedule schedule,
      SplittableRandom random,
      Compute compute,
      Runnable afterEpoch) {
    return compute.scoped(
        () -> {
          Training training =
              new Training(start, edges, features, examples, schedule, random, compute);
          List<Network> kept = new ArrayList<>();
          for (int epoch = 1; epoch <= schedule.lastEpoch(); epoch++) {
            training.step(epoch);
            if (schedule.epochs().contains(epoch)) {
              kept.add(
                  new Network(start.architecture(), start.members(), training.currentWeights()));
            }
            afterEpoch.run();
          }
          return kept;
        });
  }

  private void step(int epoch) {
    compute.scoped(
        () -> {
          Lesson lesson = lessons.get();
          adam.step(() -> loss(lesson), schedule.rate(), schedule.weightDecay());
          return epoch;
        });
  }

  private NDArray loss(Lesson lesson) {
    return pass.logits(pass.projectFeatures(droppedFeatures(lesson)), lesson.hops(), this::dropout)
        .logSoftmax(2)
        .mul(lesson.lossWeights())
        .sum();
  }

  private UnaryOperator<NDArray> droppedFeatures(Lesson lesson) {
    return schedule.inputDropout() == 0
        ? lesson.allFeatures()
        : lesson.features().upload(compute, () -> mask(schedule.inputDropout()));
  }

  /** Takes a random window of one long mask: seeded, the same on any device, and nearly free. */
  private NDArray dropout(NDArray hidden) {
    int shift = random.nextInt(MASK_SHIFTS);
    return hidden.mul(
        dropoutMasks
            .get(new NDIndex().addSliceDim(shift, shift + hidden.size()))
            .reshape(hidden.getShape()));
  }

  private NDArray masks(int count) {
    float[] masks = new float[count];
    for (int i = 0; i < count; i++) {
      masks[i] = mask(schedule.dropout());
    }
    return compute.upload(new Tensor(new int[] {count}, masks));
  }

  private float mask(float share) {
    return random.nextFloat() < share ? 0 : 1 / (1 - share);
  }

  private Map<String, Tensor> currentWeights() {
    Map<String, Tensor> weights = new HashMap<>();
    pass.weights().forEach((name, weight) -> weights.put(name, Tensor.of(weight)));
    return weights;
  }
}
