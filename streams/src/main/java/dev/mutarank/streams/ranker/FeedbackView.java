package dev.mutarank.streams.ranker;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest labels from the feedback topic, oldest first. Not thread-safe. */
public final class FeedbackView implements TopicReader.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(FeedbackView.class);

  private final int limit;
  private final Predicate<Feedback> wanted;
  private final Map<String, Feedback> byId = new HashMap<>();

  /** Keeps between {@code limit} and twice as many of the newest that are {@code wanted}. */
  FeedbackView(int limit, Predicate<Feedback> wanted) {
    this.limit = limit;
    this.wanted = wanted;
  }

  /** Every input's current label. */
  public static List<Feedback> all(Deployment deployment) {
    FeedbackView view = new FeedbackView(Integer.MAX_VALUE, feedback -> true);
    try (TopicReader reader = new TopicReader(deployment, Topic.FEEDBACK)) {
      reader.catchUp(view);
    }
    return view.latest();
  }

  @Override
  public void record(String key, byte @Nullable [] value) {

    byId.remove(key);
    try {
      Optional.ofNullable(value)
          .map(AvroCodec.FEEDBACK::decode)
          .filter(wanted)
          .ifPresent(feedback -> byId.put(key, feedback));
    } catch (BadRecordException e) {
      LOG.warn("Skipped the feedback record {}: {}", BadInputException.quote(key), e.getMessage());
    }
    if (byId.size() > 2L * limit) {
      long oldestKept = latest().get(0).getReceivedAt();
      byId.values().removeIf(feedback -> feedback.getReceivedAt() < oldestKept);
    }
  }

  List<Feedback> latest() {
    return byId.values().stream()
        .sorted(
            Comparator.comparingLong(Feedback::getReceivedAt)
                .thenComparing(feedback -> feedback.getLabel().getId()))
        .skip(Math.max(0, byId.size() - limit))
        .toList();
  }
}
