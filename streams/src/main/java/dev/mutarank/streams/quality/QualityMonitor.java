package dev.mutarank.streams.quality;

import dev.mutarank.engine.archive.Json;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the quality report current, and publishes it to its topic and as metrics. Several may run:
 * they write the same records. Any thread may call {@link #report}.
 */
public final class QualityMonitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QualityMonitor.class);
  private static final long SHORTEST_REST_MS = 1_000;
  private static final int REST_PER_WORK = 20;

  private final QualityView view = new QualityView();
  private final TopicReader tallies;
  private final TopicReader audits;
  private final TopicWriter writer;
  private final QualityGauges gauges;
  private volatile QualityReport report = QualityReport.EMPTY;
  private QualityReport published = QualityReport.EMPTY;
  private long restUntil;

  public QualityMonitor(Deployment deployment, MeterRegistry metrics) {
    tallies = new TopicReader(deployment, Topic.TALLIES);
    audits = new TopicReader(deployment, Topic.AUDITS);
    writer = new TopicWriter(deployment);
    gauges = new QualityGauges(metrics);
    audits.catchUp(view::onAudit);
    tallies.catchUp(view::onTally);
  }

  public QualityReport report() {
    return report;
  }

  public void step() {
    audits.poll(view::onAudit);
    tallies.poll(view::onTally);
    long now = System.currentTimeMillis();
    if (now >= restUntil) {
      report = view.report();
      restUntil =
          now + Math.max(SHORTEST_REST_MS, REST_PER_WORK * (System.currentTimeMillis() - now));
      if (!report.equals(published)) {
        gauges.show(report);
        publish(report);
      }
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
    try (tallies;
        audits) {
      writer.close();
    }
  }
}
