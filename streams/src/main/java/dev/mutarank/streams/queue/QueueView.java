package dev.mutarank.streams.queue;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The labeling queue, as read from the priority topic. Thread-safe. */
public final class QueueView implements TopicReader.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(QueueView.class);

  private final ScoreBoard<Priority> pending = new ScoreBoard<>(Priority::id, Priority::score);

  /** The queue as it is now. */
  public static QueueView snapshot(Deployment deployment) {
    QueueView view = new QueueView();
    try (TopicReader reader = new TopicReader(deployment, Topic.PRIORITY)) {
      reader.catchUp(view);
    }
    return view;
  }

  @Override
  public synchronized void record(String key, byte @Nullable [] value) {
    if (value == null) {
      pending.remove(key);
      return;
    }
    try {
      pending.put(Priority.decode(value));
    } catch (BadRecordException e) {
      LOG.warn("Skipped the priority record {}: {}", BadInputException.quote(key), e.getMessage());
    }
  }

  public synchronized List<Priority> top(int count) {
    return pending.stream().limit(count).toList();
  }

  /**
   * The first {@code count} of those that nobody holds at the time {@code now} and that {@code
   * take} accepts.
   */
  synchronized List<Priority> free(int count, long now, Predicate<String> take) {
    return pending.stream()
        .filter(item -> item.claimedUntil() <= now && take.test(item.id()))
        .limit(count)
        .toList();
  }

  public synchronized int size() {
    return pending.size();
  }

  /** Whether its scores come from more than one ranker or bundle. */
  public synchronized boolean isMixed() {
    return pending.stream()
            .map(item -> item.bundle() + "/" + item.ranker())
            .distinct()
            .limit(2)
            .count()
        > 1;
  }
}
