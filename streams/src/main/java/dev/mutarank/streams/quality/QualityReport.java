package dev.mutarank.streams.quality;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.List;

/**
 * The quality of every model version.
 *
 * @param windows oldest first
 * @param totals per model version and bundle, all of its windows together, with the newest's drift
 */
public record QualityReport(List<Quality> windows, List<Quality> totals) {
  static final QualityReport EMPTY = new QualityReport(List.of(), List.of());

  /** The report as of now. */
  public static QualityReport snapshot(Deployment deployment) {
    QualityView view = new QualityView();
    try (TopicReader audits = new TopicReader(deployment, Topic.AUDITS);
        TopicReader tallies = new TopicReader(deployment, Topic.TALLIES)) {
      audits.catchUp(view::onAudit);
      tallies.catchUp(view::onTally);
    }
    return view.report();
  }
}
