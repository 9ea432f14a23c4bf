package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.Feed;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.queue.QueueView;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Inputs arrive in rounds, and after each a simulated labeler labels the head of the queue.
 *
 * @param offline every input as the bundle's own ranker scores it
 */
record Replay(Bundle bundle, Map<String, String> truth, List<Ranked> offline) {
  private static final int PER_ROUND = 200;
  private static final int LABELS_PER_ROUND = 30;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  static Replay of(Bundle bundle, Map<String, String> truth, Compute compute) {
    List<Features> features = bundle.features(Selection.UNLABELED, compute, Progress.SILENT);
    return new Replay(bundle, truth, bundle.ranker().rank(features, bundle.featurizer()));
  }

  /**
   * What gets labeled with the bundle's ranker, where each duplicate has its own place. A stream
   * gives the same scores, so this needs no broker.
   */
  List<Ranked> frozen(List<String> arrivals) {
    Set<String> pending = new HashSet<>();
    List<Ranked> labeled = new ArrayList<>();
    for (List<String> round : rounds(arrivals)) {
      pending.addAll(round);
      List<Ranked> head =
          offline.stream()
              .filter(line -> pending.contains(line.id()))
              .limit(LABELS_PER_ROUND)
              .toList();
      head.forEach(line -> pending.remove(line.id()));
      labeled.addAll(head);
    }
    return labeled;
  }

  /**
   * The same as {@link #frozen} through a whole pipeline, whose trainer may promote at any time.
   */
  List<Ranked> learning(List<String> arrivals, String servers, Path state)
      throws InterruptedException {
    return live(arrivals, false, servers, state);
  }

  /**
   * The same as {@link #learning} with duplicates collapsed, so that a set of them costs one label.
   */
  List<Ranked> collapsed(List<String> arrivals, String servers, Path state)
      throws InterruptedException {
    return live(arrivals, true, servers, state);
  }

  /** The state folder's name also names the topics, so each replay needs a new one. */
  private List<Ranked> live(List<String> arrivals, boolean collapse, String servers, Path state)
      throws InterruptedException {
    String name = state.getFileName().toString();
    Deployment deployment = new Deployment(servers, name, Map.of());
    PipelineSettings settings =
        new PipelineSettings(
            EnumSet.allOf(Role.class),
            "auto",
            Optional.empty(),
            Duration.ZERO,
            QueueSettings.DEFAULTS.with(collapse, AuditSettings.DEFAULTS));
    List<Ranked> labeled = new ArrayList<>();
    try (Pipeline pipeline =
            Pipeline.start(
                deployment,
                bundle,
                settings,
                new Instance(name, state),
                new SimpleMeterRegistry(),
                Progress.SILENT);
        Backlog backlog = new Backlog(deployment)) {
      List<LabelRecord> labels = List.of();
      for (List<String> round : rounds(arrivals)) {
        Feed.send(deployment, round.stream().map(Input::of).toList(), labels, Progress.SILENT);
        if (!backlog.awaitDrained(PATIENCE) || pipeline.failure().isDone()) {
          throw new IllegalStateException("the pipeline stalled");
        }
        List<Ranked> head =
            QueueView.snapshot(deployment).top(LABELS_PER_ROUND).stream()
                .map(Wire::toRanked)
                .toList();
        labels =
            head.stream()
                .map(line -> new LabelRecord(line.id(), truth.get(line.id()), false, "replay", 0L))
                .toList();
        labeled.addAll(head);
      }
    }
    return labeled;
  }

  int mistakes(List<Ranked> lines) {
    return (int)
        lines.stream().filter(line -> !line.predicted().equals(truth.get(line.id()))).count();
  }

  private static List<List<String>> rounds(List<String> arrivals) {
    return IntStream.range(0, arrivals.size() / PER_ROUND)
        .mapToObj(round -> arrivals.subList(round * PER_ROUND, (round + 1) * PER_ROUND))
        .toList();
  }
}
