package dev.mutarank.streams.internal;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.quality.QualityView;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Feeds a {@link QualityView} from its topics. Not thread-safe. */
public final class QualityFollower implements AutoCloseable {
  private final QualityView view = new QualityView();
  private final TopicReader rankers;
  private final TopicReader observations;
  private final TopicReader audits;
  private final TopicReader tallies;

  /** Returns once the view is current. */
  public QualityFollower(Deployment deployment) {
    rankers = TopicReader.following(deployment, Topic.RANKERS);
    observations = TopicReader.following(deployment, Topic.OBSERVATIONS);
    audits = TopicReader.following(deployment, Topic.AUDITS);
    tallies = TopicReader.following(deployment, Topic.TALLIES);
    try {
      catchUp();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public QualityView view() {
    return view;
  }

  public void catchUp() {
    rankers.catchUp(view::onRanker);
    audits.catchUp(view::onAudit);
    observations.catchUp(view::onObservation);
    tallies.catchUpBy(() -> tallies.pollRecords(this::onTally) > 0);
  }

  /** Reads what has arrived, waiting briefly if no count has. */
  public void step() {
    rankers.pollArrived(record -> view.onRanker(record.key(), record.value()));
    audits.pollArrived(record -> view.onAudit(record.key(), record.value()));
    observations.pollArrived(record -> view.onObservation(record.key(), record.value()));
    tallies.pollRecords(this::onTally);
  }

  private void onTally(ConsumerRecord<String, byte[]> record) {
    view.onTally(record.key(), record.value(), record.headers());
  }

  @Override
  public void close() {
    try (rankers;
        observations;
        audits) {
      tallies.close();
    }
  }
}
