package dev.mutarank.streams.quality;

import dev.mutarank.engine.archive.Json;
import dev.mutarank.streams.internal.Findings;
import dev.mutarank.streams.internal.QualityFollower;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import dev.mutarank.streams.log.internal.LogEvent;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the quality report current, and publishes it to its topic and as metrics. Several may run:
 * they write the same records. Any thread may call {@link #report} and {@link #findings}.
 */
public final class QualityMonitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QualityMonitor.class);
  private static final long SHORTEST_REST_MS = 1_000;
  private static final int REST_PER_WORK = 20;

  private final QualityFollower follower;
  private final Consumer<List<String>> ask;
  private final TopicReader erasures;
  private final TopicWriter writer;
  private final QualityGauges gauges;
  private final QualityChanges changes = new QualityChanges(LogEvent::log);
  private volatile QualityReport report = QualityReport.EMPTY;
  private volatile Findings findings = Findings.NONE;
  private QualityReport published = QualityReport.EMPTY;
  private long restUntil;
  private boolean erased;

  public QualityMonitor(Deployment deployment, MeterRegistry metrics) {
    this(deployment, metrics, ids -> {});
  }

  /**
   * {@code ask} gets the inputs whose labels the reports need, each time that they may have
   * changed.
   */
  public QualityMonitor(Deployment deployment, MeterRegistry metrics, Consumer<List<String>> ask) {
    this.ask = ask;
    erasures = TopicReader.following(deployment, Topic.RECEIPTS);
    erasures.skipToEnd();
    follower = new QualityFollower(deployment);
    writer = new TopicWriter(deployment);
    gauges = new QualityGauges(metrics);
    refresh();
  }

  public QualityReport report() {
    return report;
  }

  /** The type is internal. */
  public Findings findings() {
    return findings;
  }

  public void step() {
    follower.step();
    // The reports quote inputs, so an erasure does not wait for their next turn.
    erasures.pollArrived(receipt -> erased = true);
    if (erased) {
      catchUp();
    }
    long now = System.currentTimeMillis();
    if (now >= restUntil) {
      refresh();
      restUntil =
          now + Math.max(SHORTEST_REST_MS, REST_PER_WORK * (System.currentTimeMillis() - now));
      if (!report.equals(published)) {
        publish(report);
      }
    }
  }

  /** The view gives the same objects until something changes. */
  @SuppressWarnings("ReferenceEquality")
  private void refresh() {
    QualityView view = follower.view();
    if (view.report() != report || view.findings() != findings) {
      report = view.report();
      findings = view.findings();
      ask.accept(findings.asked());
      gauges.show(report, findings);
      changes.see(report.windows(), findings.comparisons());
    }
  }

  private void catchUp() {
    try {
      follower.catchUp();
      erased = false;
      restUntil = 0;
    } catch (KafkaUnavailableException e) {
      LOG.info("The quality report may still quote an erased input: {}", e.getMessage());
    }
  }

  private void publish(QualityReport fresh) {
    Set<Quality> known = Set.copyOf(published.windows());
    try {
      fresh.windows().stream()
          .filter(window -> !known.contains(window))
          .forEach(window -> writer.write(Topic.QUALITY, window.key(), Json.bytes(window)));
      writer.flush();
      published = fresh;
    } catch (KafkaUnavailableException e) {
      LOG.info("The quality report is on hold: {}", e.getMessage());
    }
  }

  @Override
  public void close() {
    try (follower;
        erasures) {
      writer.close();
    }
  }
}
