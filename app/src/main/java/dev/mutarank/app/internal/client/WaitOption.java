package dev.mutarank.app.internal.client;

import dev.mutarank.engine.Progress;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import picocli.CommandLine.Option;

/** Lets a command that reads a pipeline's results wait for what was sent before it. */
final class WaitOption {
  @Option(
      names = "--wait",
      paramLabel = "TIME",
      description = "How long to wait for records that are still in the pipeline. Default: 30s.")
  private Duration patience = Duration.ofSeconds(30);

  void awaitPipeline(Deployment deployment, Progress progress) throws InterruptedException {
    awaitPipeline(deployment, patience, progress);
  }

  static void awaitPipeline(Deployment deployment, Duration patience, Progress progress)
      throws InterruptedException {
    try (Backlog backlog = new Backlog(deployment)) {
      if (!backlog.awaitDrained(backlog.isServed() ? patience : Duration.ZERO)) {
        progress.warn(
            "some records have not passed through the pipeline yet; check that a topology and a worker are running, or raise --wait");
      }
      if (backlog.hasDeadLetters(Duration.ofHours(1))) {
        progress.warn(
            "some records of the last hour could not be used; %s holds them, with the cause in their headers"
                .formatted(deployment.topic(Topic.DEAD_LETTERS)));
      }
    }
  }
}
