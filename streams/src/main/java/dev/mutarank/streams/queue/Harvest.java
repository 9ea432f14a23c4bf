package dev.mutarank.streams.queue;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Counts how many of the model's mistakes the labels have found so far, from the feedback topic. It
 * gives the curve of mistakes against labels, and the recent hit rate. Thread-safe.
 */
public final class Harvest implements TopicReader.Listener {
  private static final int POINTS = 60;
  private static final int RECENT = 200;

  private final Map<String, LabelResult> byId = new HashMap<>();
  private final Task task;
  private Curve curve = new Curve(0, 0, List.of(), Double.NaN);
  private boolean changed;

  private record LabelResult(long at, boolean mistake, long admittedAt) {}

  /**
   * Mistakes found against labels spent. A label whose input's answer is unknown is not counted.
   *
   * @param points pairs of labels and mistakes so far
   * @param hitRate the share of the newest 200 labels that found one; NaN without any
   */
  public record Curve(
      int labels, int mistakes, List<List<Integer>> points, @JsonIgnore double hitRate) {}

  /** For a model that gives one class. */
  public Harvest() {
    this(Classification.UNKNOWN);
  }

  /** The task's type is internal. */
  public Harvest(Task task) {
    this.task = task;
  }

  @Override
  public synchronized void record(String id, byte @Nullable [] value) {
    changed = true;
    byId.remove(id);
    try {
      Optional.ofNullable(value)
          .map(AvroCodec.FEEDBACK::decode)
          .filter(label -> label.getFeatures() != null)
          .ifPresent(
              label ->
                  byId.put(
                      id,
                      new LabelResult(
                          label.getReceivedAt(),
                          isMistake(label),
                          label.getFeatures().getAdmittedAt())));
    } catch (BadRecordException e) {
      LoggerFactory.getLogger(Harvest.class).info("Skipped a feedback record: {}", e.getMessage());
    }
  }

  /** When the content that has the id's label was admitted; 0 if none has. */
  public synchronized long admittedAt(String id) {
    return Optional.ofNullable(byId.get(id)).map(LabelResult::admittedAt).orElse(0L);
  }

  public synchronized Curve curve() {
    if (changed) {
      changed = false;
      List<LabelResult> labels =
          byId.values().stream().sorted(Comparator.comparingLong(LabelResult::at)).toList();
      int[] found = new int[labels.size() + 1];
      IntStream.range(0, labels.size())
          .forEach(i -> found[i + 1] = found[i] + (labels.get(i).mistake() ? 1 : 0));
      int all = labels.size();
      int recent = Math.min(RECENT, all);
      curve =
          new Curve(
              all,
              found[all],
              IntStream.rangeClosed(0, POINTS)
                  .map(point -> (int) ((long) all * point / POINTS))
                  .distinct()
                  .mapToObj(spent -> List.of(spent, found[spent]))
                  .toList(),
              (double) (found[all] - found[all - recent]) / recent);
    }
    return curve;
  }

  private boolean isMistake(Feedback feedback) {
    return task.isWrong(
        Answer.bare(feedback.getFeatures().getPredicted()), feedback.getLabel().getLabel());
  }
}
