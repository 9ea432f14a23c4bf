package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.TopicSetup;
import dev.mutarank.streams.kafka.internal.TopicState;
import dev.mutarank.streams.ranker.RankerTopic;
import dev.mutarank.streams.topology.RankingTopology;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "faults",
    description =
        "Kills, pauses and poisons a pipeline of two models on three brokers, and fails if anything is lost or doubled. About 5 minutes.")
final class FaultsBenchmark implements Callable<Integer> {
  @Mixin private Places places;

  @Option(
      names = "--short",
      description = "The same faults among a twentieth of the inputs; publishes nothing.")
  private boolean isShort;

  private final MarkdownTable resumed =
      new MarkdownTable("Fault", "Inputs so far", "Seconds until output resumes");

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create();
        Cluster cluster = new Cluster()) {
      // The brokers start while the bundle is made.
      cluster.start(scratch);
      Workload workload = Workload.sample(scratch.folder());
      List<String> violations = new ArrayList<>(FullDisk.violations(scratch, isShort));
      cluster.awaitUp();
      try (Bundle bundle = Bundle.open(workload.bundle());
          Flow first = Flow.of(setUp(cluster.deployment(Flow.MODELS.get(0)), bundle), workload);
          Flow second = Flow.of(setUp(cluster.deployment(Flow.MODELS.get(1)), bundle), workload)) {
        List<Flow> flows = List.of(first, second);
        try (Faults faults =
            new Faults(cluster, flows.stream().map(Flow::deployment).toList(), scratch)) {
          faults.start(workload.bundle(), maxPending());
          underFaults(faults, flows, bundle.id());
        }
        Fates calm = withoutFaults(cluster.deployment("calm"), bundle, flows, scratch);
        StringBuilder summary = new StringBuilder();
        for (Flow flow : flows) {
          Fates fates = Fates.read(flow.deployment(), bundle.id());
          Fates own = calm.under(flow.name());
          violations(flow, fates, own).forEach(one -> violations.add(flow.name() + ": " + one));
          summary.append(summary(flow, fates, own));
        }
        violations.forEach(violation -> System.err.println("error: " + violation));
        if (isShort || !violations.isEmpty()) {
          System.out.println(summary);
        } else {
          places.publish("faults", resumed + "\n" + summary);
        }
      }
      return violations.isEmpty() ? 0 : 1;
    }
  }

  private Deployment setUp(Deployment deployment, Bundle bundle) {
    // The brokers' own default is one replica.
    int partitions = TopicSetup.ensure(deployment, partitions(), RankingTopology.stores());
    TopicState.of(deployment, partitions, RankingTopology.stores())
        .replicationWarning()
        .ifPresent(
            warning -> {
              throw new IllegalStateException(warning);
            });
    try (RankerTopic rankers = new RankerTopic(deployment, bundle.id())) {
      // Not the bundle's own, so that an instance which fell back to that would give other scores.
      rankers.publish(pinned(bundle), 0, "pinned", true);
    }
    return deployment;
  }

  /** Sends enough inputs to outlast the faults. */
  private void underFaults(Faults faults, List<Flow> flows, String bundle)
      throws IOException, InterruptedException {
    CompletableFuture<Void> struck = new CompletableFuture<>();
    BooleanSupplier goOn =
        () ->
            !struck.isCompletedExceptionally() && (!struck.isDone() || Flow.sent(flows) < fewest());
    List<CompletableFuture<Void>> sent =
        flows.stream().map(flow -> flow.pace(isShort ? 50 : 450, goOn)).toList();
    try {
      strike(faults, bundle, flows);
      struck.complete(null);
    } finally {
      struck.cancel(false);
      sent.forEach(CompletableFuture::join);
    }
    for (Flow flow : flows) {
      flow.sender().drain();
    }
    faults.checkNoModelFailed();
  }

  private List<String> violations(Flow flow, Fates fates, Fates calm) {
    int inputs = flow.sender().sent();
    List<String> found = new ArrayList<>(fates.violations(inputs, flow.traffic().labels(), calm));
    if (fates.expiredNeedlessly(inputs, maxPending())) {
      found.add("inputs expired from a queue that had room");
    }
    int junk = fates.of(Faults.JUNK_KEY).buried;
    if (junk != Faults.JUNK_LETTERS) {
      found.add("%d junk records left %d dead letters".formatted(Faults.JUNK_LETTERS, junk));
    }
    return found;
  }

  /** Of each model. The short form leaves each instance one. */
  private int partitions() {
    return isShort ? 2 : 4;
  }

  private int fewest() {
    return isShort ? 5_000 : 100_000;
  }

  /** So that some inputs expire, from every partition of each model. */
  private int maxPending() {
    return fewest() * 4 / 5 / Flow.MODELS.size();
  }

  private void strike(Faults faults, String bundle, List<Flow> flows)
      throws IOException, InterruptedException {
    faults.awaitOutput(System.currentTimeMillis());
    for (Map.Entry<String, Faults.Fault> fault : faults.all(bundle).entrySet()) {
      Thread.sleep(isShort ? 0 : 10_000);
      String inputs = "%,d".formatted(Flow.sent(flows));
      String seconds = "%.1f".formatted(faults.awaitOutput(fault.getValue().strike()));
      System.out.printf(
          "%s after %s inputs; output resumed in %s s%n", fault.getKey(), inputs, seconds);
      resumed.row(fault.getKey(), inputs, seconds);
      faults.awaitServing();
    }
  }

  private static Ranker pinned(Bundle bundle) {
    return bundle.ranker(
        Methods.CONFIDENCE.equals(bundle.ranker().method()) ? Methods.DEFAULT : Methods.CONFIDENCE,
        Progress.SILENT);
  }

  /** One deployment scores every model's inputs, each with its model's name before its id. */
  private Fates withoutFaults(
      Deployment deployment, Bundle bundle, List<Flow> flows, Scratch scratch)
      throws InterruptedException {
    List<Input> inputs =
        flows.stream()
            .flatMap(
                flow ->
                    IntStream.range(0, flow.sender().sent())
                        .mapToObj(flow.traffic()::input)
                        .map(input -> new Input(flow.name() + input.id(), input.data())))
            .toList();
    TopicSetup.ensure(deployment, partitions());
    try (RankerTopic rankers = new RankerTopic(deployment, bundle.id());
        LocalStream roles = new LocalStream(deployment, bundle, scratch.folder());
        Sender sender = new Sender(deployment, inputs::get)) {
      rankers.publish(pinned(bundle), 0, "pinned", true);
      roles.start(Role.TOPOLOGY, Role.WORKER);
      sender.burst(inputs.size());
      return Fates.read(deployment, bundle.id());
    }
  }

  private static String summary(Flow flow, Fates fates, Fates calm) {
    int inputs = flow.sender().sent();
    return "Of the %s model's %,d inputs, %,d are in the queue, %,d labeled, %,d expired and %,d dead-lettered. The largest difference from a score without faults is %.4f.\n"
        .formatted(
            flow.name(),
            inputs,
            fates.count(inputs, Fates.End.QUEUED),
            fates.count(inputs, Fates.End.LABELED),
            fates.count(inputs, Fates.End.EXPIRED),
            fates.count(inputs, Fates.End.DEAD),
            Arrays.stream(fates.differences(inputs, calm)).max().orElseThrow());
  }
}
