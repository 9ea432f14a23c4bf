package dev.mutarank.benchmarks;

import static java.util.stream.Collectors.toSet;

import dev.mutarank.engine.slices.internal.Slice;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.internal.BundleNotes;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What became of each input, read from a deployment's topics. */
final class Fates {
  private static final double SAME_SCORE = 1e-3;
  private static final double SAME_SHARE = 0.999;
  private static final int MOST_NAMED = 10;

  private final Map<String, Fate> byId = new HashMap<>();

  enum End {
    QUEUED,
    LABELED,
    EXPIRED,
    DEAD
  }

  /** How often each thing was said of one input. */
  static final class Fate {
    int joined;
    int scored;
    int removed;
    int buried;
    final List<String> labels = new ArrayList<>();
    float score = Float.NaN;
    private int repeated;

    /** Each new list of slices writes a pending input's score once more, unchanged. */
    void onScore(float published, int sliceLists) {
      if (published == score && removed == 0 && repeated < sliceLists) {
        repeated++;
      } else {
        scored++;
        score = published;
      }
    }

    /** Its one end; none if it was lost, or anything happened to it twice. */
    Optional<End> end() {
      if (buried > 0) {
        return Optional.of(End.DEAD).filter(end -> buried == 1 && joined + scored == 0);
      }
      if (joined != 1 || scored > 1 || removed > 1) {
        return Optional.empty();
      }
      if (labels.isEmpty()) {
        return Optional.of(removed == 0 ? End.QUEUED : End.EXPIRED).filter(end -> scored == 1);
      }
      // A label that came before its input is reported again once the input has features.
      int mostLabels = scored == 0 ? 2 : 1;
      return Optional.of(End.LABELED).filter(end -> removed == 1 && labels.size() <= mostLabels);
    }

    @Override
    public String toString() {
      return "joined %d, scored %d, removed %d, dead-lettered %d, labels %s"
          .formatted(joined, scored, removed, buried, labels);
    }
  }

  static Fates read(Deployment deployment, String bundle) {
    Fates fates = new Fates();
    int sliceLists = sliceLists(deployment, bundle);
    read(deployment, Topic.FEATURES, (id, value) -> fates.of(id).joined++);
    read(deployment, Topic.DEAD_LETTERS, (id, value) -> fates.of(id).buried++);
    read(
        deployment,
        Topic.FEEDBACK,
        (id, value) ->
            fates.of(id).labels.add(AvroCodec.FEEDBACK.decode(value).getLabel().getLabel()));
    read(
        deployment,
        Topic.PRIORITY,
        (id, value) -> {
          if (value == null) {
            fates.of(id).removed++;
          } else {
            fates.of(id).onScore(Priority.decode(value).score(), sliceLists);
          }
        });
    return fates;
  }

  Fate of(String id) {
    return byId.computeIfAbsent(id, key -> new Fate());
  }

  /** Those whose id has this start, by the rest of it. */
  Fates under(String start) {
    Fates part = new Fates();
    byId.forEach(
        (id, fate) -> {
          if (id.startsWith(start)) {
            part.byId.put(id.substring(start.length()), fate);
          }
        });
    return part;
  }

  long count(int inputs, End end) {
    return ids(inputs).filter(id -> of(id).end().equals(Optional.of(end))).count();
  }

  /** The differences from another run's scores, for the inputs that were queued here. */
  double[] differences(int inputs, Fates other) {
    return ids(inputs)
        .filter(id -> of(id).scored > 0)
        .mapToDouble(id -> Math.abs(of(id).score - other.of(id).score))
        .toArray();
  }

  /**
   * Whether inputs expired though the queue had room: a label frees a place, and nothing else does.
   */
  boolean expiredNeedlessly(int inputs, int maxPending) {
    return count(inputs, End.EXPIRED) > 0
        && count(inputs, End.QUEUED) + count(inputs, End.LABELED) < maxPending;
  }

  /** The promises that were broken, given what was sent and a run without faults. */
  List<String> violations(int inputs, Map<String, String> labels, Fates calm) {
    Stream<String> lost =
        ids(inputs).filter(id -> !endedAsItShould(id)).map(id -> "input " + id + ": " + of(id));
    Stream<String> unlabeled =
        labels.keySet().stream()
            .filter(id -> !Set.copyOf(of(id).labels).equals(Set.of(labels.get(id))))
            .map(id -> "the label of " + id + ": " + of(id));
    double[] differences = differences(inputs, calm);
    long same = Arrays.stream(differences).filter(difference -> difference <= SAME_SCORE).count();
    Stream<String> moved =
        same < SAME_SHARE * differences.length
            ? Stream.of((differences.length - same) + " scores differ from the run without faults")
            : Stream.empty();
    return Stream.of(lost.limit(MOST_NAMED), unlabeled.limit(MOST_NAMED), moved)
        .flatMap(part -> part)
        .toList();
  }

  /** Whether an input had one end, which is the dead letters only if it was poisonous. */
  private boolean endedAsItShould(String id) {
    boolean poisonous = Traffic.isPoisonous(Integer.parseInt(id));
    return of(id).end().filter(end -> (end == End.DEAD) == poisonous).isPresent();
  }

  /** How often the list of slices changed. */
  private static int sliceLists(Deployment deployment, String bundle) {
    BundleNotes notes = new BundleNotes();
    List<Set<Integer>> lists = new ArrayList<>(List.of(Set.of()));
    read(
        deployment,
        Topic.RANKERS,
        (key, value) -> {
          notes.read(key, value);
          notes
              .catalog(bundle)
              .map(catalog -> catalog.slices().stream().map(Slice::number).collect(toSet()))
              .filter(numbers -> !numbers.equals(lists.get(lists.size() - 1)))
              .ifPresent(lists::add);
        });
    return lists.size() - 1;
  }

  private static Stream<String> ids(int inputs) {
    return IntStream.range(0, inputs).mapToObj(String::valueOf);
  }

  private static void read(Deployment deployment, Topic topic, TopicReader.Listener listener) {
    try (TopicReader reader = new TopicReader(deployment, topic)) {
      reader.catchUp(listener);
    }
  }
}
