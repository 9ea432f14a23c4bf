package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.evaluate.Ordering;
import dev.mutarank.engine.rank.internal.LiveRanker;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.queue.QueueView;
import dev.mutarank.streams.ranker.RankerTopic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * One kind of input through a {@code run} process while labels arrive. Half of {@code count} inputs
 * give the queue that is judged, the other half warm up, and then {@code count} are timed.
 */
record ServedTrial(Workload workload, int count) {
  private static final int FIRST_LABELS = 2_000;
  private static final int INPUTS_PER_LABEL = 100;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /**
   * @param cpuMicros of the process, per input
   * @param apfd of the queue before any live label; NaN if it holds no mistake
   */
  record Figures(double perSecond, double cpuMicros, double apfd) {
    static final Figures NONE = new Figures(Double.NaN, Double.NaN, Double.NaN);
  }

  /** The release has no live mutants, so only a process that {@code learns} is asked for them. */
  Figures measure(Served served, boolean learns) throws IOException, InterruptedException {
    try (Sender sender = new Sender(served.deployment(), workload.inputs());
        Backlog backlog = new Backlog(served.deployment())) {
      sender.burst(count / 2);
      List<Priority> queue = QueueView.snapshot(served.deployment()).topUncollapsed(count);
      Labeler labeler = new Labeler(sender, queue);
      labeler.label(Math.min(FIRST_LABELS, count / 4));
      sender.drain();
      if (learns) {
        activateLiveMutants(served.deployment(), queue.get(0).bundle());
      }
      sendWithLabels(sender, labeler, count / 2, backlog);
      sender.drain();
      Duration cpuBefore = cpu(served);
      long start = System.nanoTime();
      sendWithLabels(sender, labeler, count, backlog);
      double seconds = (System.nanoTime() - start) / 1e9;
      if (backlog.hasDeadLetters()) {
        throw new IllegalStateException("some inputs went to the dead letters");
      }
      Figures figures =
          new Figures(
              count / seconds, cpu(served).minus(cpuBefore).toNanos() / 1e3 / count, apfd(queue));
      System.err.println(figures);
      return figures;
    }
  }

  /**
   * Labels pending inputs at random, a third of them wrongly, which gives a ranker much to learn.
   */
  private final class Labeler {
    private final Sender sender;
    private final List<String> classes;
    private final List<String> ids;
    private int given;

    Labeler(Sender sender, List<Priority> queue) {
      this.sender = sender;
      ids = new ArrayList<>(queue.stream().map(Priority::id).sorted().toList());
      Collections.shuffle(ids, new Random(0));
      classes = ids.stream().map(ServedTrial.this::truthOf).distinct().sorted().toList();
    }

    void label(int many) {
      for (int end = given + many; given < end; given++) {
        String id = ids.get(given);
        int shift = given % 3 == 0 ? 1 : 0;
        String label = classes.get((classes.indexOf(truthOf(id)) + shift) % classes.size());
        sender.write(Topic.LABELS, id, new String(Json.bytes(Map.of("label", label)), UTF_8));
      }
    }
  }

  /** Returns once the inputs are in the queue. A graph may still be refreshing earlier ones. */
  private static void sendWithLabels(Sender sender, Labeler labeler, int inputs, Backlog backlog)
      throws InterruptedException {
    for (int i = 1; i <= inputs; i++) {
      sender.send();
      labeler.label(i % INPUTS_PER_LABEL == 0 ? 1 : 0);
    }
    sender.flush();
    Backlog.Passage passage =
        backlog.passage(List.of(Topic.INPUTS, Topic.EVENTS, Topic.TASKS, Topic.VERDICTS));
    while (!passage.isThrough()) {
      Thread.sleep(50);
    }
  }

  private static void activateLiveMutants(Deployment deployment, String bundle) {
    try (RankerTopic rankers = new RankerTopic(deployment, bundle)) {
      rankers.learn(PATIENCE);
      RankerRecord active = rankers.versions().get(rankers.pointer().getVersion());
      if (active == null || !active.getMethod().equals(LiveRanker.METHOD.name())) {
        throw new IllegalStateException(
            "no live mutants serve: " + rankers.lastContest().orElse("no contest was held"));
      }
    }
  }

  private double apfd(List<Priority> queue) {
    boolean[] wrong = new boolean[queue.size()];
    for (int place = 0; place < wrong.length; place++) {
      wrong[place] = !queue.get(place).predicted().equals(truthOf(queue.get(place).id()));
    }
    return new Ordering(new int[wrong.length], new float[wrong.length], wrong).apfd();
  }

  private String truthOf(String id) {
    return workload.truth().apply(Integer.parseInt(id));
  }

  private static Duration cpu(Served served) {
    return ProcessHandle.of(served.process().pid())
        .flatMap(process -> process.info().totalCpuDuration())
        .orElse(Duration.ZERO);
  }
}
