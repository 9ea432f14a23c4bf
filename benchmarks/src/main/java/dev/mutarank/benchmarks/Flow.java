package dev.mutarank.benchmarks;

import dev.mutarank.streams.kafka.Deployment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** One model's part of the traffic, in the fault suite and the soak. */
record Flow(Deployment deployment, Traffic traffic, Sender sender) implements AutoCloseable {
  static final List<String> MODELS = List.of("first", "second");

  /** The models get the same ids with other rows and labels, so that a mix-up shows. */
  static Flow of(Deployment deployment, Workload workload) {
    Traffic traffic = new Traffic(workload, MODELS.indexOf(deployment.prefix()));
    return new Flow(deployment, traffic, new Sender(deployment, traffic::input));
  }

  String name() {
    return deployment.prefix();
  }

  /** Sends its share of a rate that is meant for all models together. */
  CompletableFuture<Void> pace(double perSecond, BooleanSupplier goOn) {
    return sender.pace(perSecond / MODELS.size(), goOn, due -> traffic.label(sender));
  }

  static int sent(List<Flow> flows) {
    return flows.stream().mapToInt(flow -> flow.sender.sent()).sum();
  }

  @Override
  public void close() {
    sender.close();
  }
}
