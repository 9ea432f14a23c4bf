package dev.mutarank.app.internal.demo;

import dev.mutarank.app.internal.client.QualityCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.serve.Service;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.AuditSettings;
import dev.mutarank.streams.Feed;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.quality.Quality;
import dev.mutarank.streams.quality.QualityReport;
import dev.mutarank.streams.queue.Desk;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The demo's second part. Classes keep arriving while a simulated labeler works through the queue,
 * and halfway classes of areas that the model has never seen join them.
 *
 * @param first the classes of the first ranking
 * @param rounds those that arrive later
 */
record DemoLabeler(Map<String, String> truth, List<String> first, List<List<String>> rounds) {
  static final Set<String> NEW_AREAS = Set.of("management", "sound", "naming");
  static final AuditSettings AUDITS = new AuditSettings(0.12, 0.2, Duration.ofSeconds(2));

  private static final int ROUNDS = 8;
  private static final int PER_ROUND = 250;
  private static final int LABELS_PER_ROUND = 80;
  private static final String NAME = "simulated";
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /**
   * Deals the classes, which come in random order, so that the new areas are in the last rounds.
   */
  static DemoLabeler of(Map<String, String> truth) {
    Deque<String> known = new ArrayDeque<>();
    Deque<String> unseen = new ArrayDeque<>();
    truth.forEach((id, area) -> (NEW_AREAS.contains(area) ? unseen : known).add(id));
    List<List<String>> rounds = new ArrayList<>();
    int unseenPerRound = unseen.size() / (ROUNDS / 2);
    for (int round = 0; round < ROUNDS; round++) {
      List<String> ids = new ArrayList<>();
      for (int i = 0; i < PER_ROUND && !known.isEmpty(); i++) {
        ids.add((isDrifted(round) && i < unseenPerRound ? unseen : known).remove());
      }
      rounds.add(ids);
    }
    return new DemoLabeler(truth, List.copyOf(known), rounds);
  }

  /** Sends inputs and labels, and waits until they have passed through. */
  static void send(List<String> ids, List<LabelRecord> labels, Deployment deployment)
      throws InterruptedException {
    Feed.send(deployment, ids.stream().map(Input::of).toList(), labels, Progress.SILENT);
    try (Backlog backlog = new Backlog(deployment)) {
      if (!backlog.awaitDrained(PATIENCE)) {
        throw new KafkaUnavailableException(
            "the pipeline did not finish within "
                + PATIENCE.toMinutes()
                + " minutes; check that the machine has memory and disk to spare");
      }
    }
  }

  void play(Service service, Terminal terminal, Progress stoppable) throws InterruptedException {
    terminal.print("");
    terminal.print(
        "Now %d more classes arrive each round, and a simulated labeler takes %d from the queue.",
        PER_ROUND, LABELS_PER_ROUND);
    terminal.print("  round  arrivals        were wrong  ranker  label-free accuracy  drift");
    Desk desk = service.pipeline().desk().orElseThrow();
    for (int round = 0; round < rounds.size(); round++) {
      stoppable.advance("", 0, 0);
      long window = AUDITS.window().toMillis();
      Thread.sleep(window - System.currentTimeMillis() % window);
      send(rounds.get(round), List.of(), service.deployment());
      List<Priority> claimed = desk.claimNext(new Envelopes.ClaimOrder(NAME, LABELS_PER_ROUND, 60));
      List<LabelRecord> labels =
          claimed.stream()
              .map(item -> new LabelRecord(item.id(), truth.get(item.id()), false, NAME, 0L))
              .toList();
      send(List.of(), labels, service.deployment());
      show(round, claimed, QualityReport.snapshot(service.deployment()), terminal);
    }
    Quality total = QualityReport.snapshot(service.deployment()).totals().get(0);
    terminal.print(
        "The model's accuracy, from %d random audit items: %s",
        total.labeled(), QualityCommand.text(total.accuracy()));
  }

  private void show(int round, List<Priority> claimed, QualityReport report, Terminal terminal) {
    Quality window = report.windows().get(report.windows().size() - 1);
    terminal.print(
        "  %5d  %-14s  %4d of %2d  %6d  %18.0f%%  %s",
        round + 1,
        isDrifted(round) ? "with new areas" : "as before",
        claimed.stream().filter(item -> !item.predicted().equals(truth.get(item.id()))).count(),
        claimed.size(),
        claimed.stream().mapToInt(Priority::ranker).max().orElse(0),
        100 * Objects.requireNonNullElse(window.labelFreeAccuracy(), Double.NaN),
        window.drift());
  }

  private static boolean isDrifted(int round) {
    return round >= ROUNDS / 2;
  }
}
