package dev.mutarank.streams.ranker;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.schemas.avro.internal.ContestRecord;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One bundle's rankers, as their topic holds them. Versions count from 1. Not thread-safe. */
public final class RankerTopic implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RankerTopic.class);

  /** How many of the versions that the trainer made are kept, to roll back to. */
  private static final int LEARNED_KEPT = 10;

  private final Supplier<TopicWriter> writers;
  private final RankerKeys keys;
  private final TopicReader reader;
  private final NavigableMap<Integer, RankerRecord> versions = new TreeMap<>();
  private RankerPointer pointer = new RankerPointer(0, false);
  private @Nullable TopicWriter writer;
  private int highestVersion;
  private ContestRecord contest = new ContestRecord("", 0L, "");
  private String request = "";

  public RankerTopic(Deployment deployment, String bundle) {
    this(
        bundle,
        TopicReader.following(deployment, Topic.RANKERS),
        () -> new TopicWriter(deployment));
  }

  RankerTopic(String bundle, TopicReader reader, Supplier<TopicWriter> writers) {
    this.keys = new RankerKeys(bundle);
    this.reader = reader;
    this.writers = writers;
  }

  /** The readable versions, as of now. */
  public NavigableMap<Integer, RankerRecord> versions() {
    reader.catchUp(this::read);
    return Collections.unmodifiableNavigableMap(versions);
  }

  /** Which version is active, as of now; 0 where none is. */
  public RankerPointer pointer() {
    reader.catchUp(this::read);
    return pointer;
  }

  /** Adds the ranker as the next version, makes it the active one, and returns the version. */
  public int publish(Ranker ranker, long fittedUpTo, String note, boolean pinned) {
    reader.catchUp(this::read);
    int version = highestVersion + 1;
    write(
        keys.version(version),
        AvroCodec.RANKER.encode(Wire.toRecord(ranker, keys.bundle(), version, fittedUpTo, note)));
    activate(version, pinned);
    return version;
  }

  public void activate(int version, boolean pinned) {
    if (!versions().containsKey(version)) {
      throw new BadInputException(
          "bundle %s has no ranker version %d; see 'mutarank ranker list'"
              .formatted(keys.bundle(), version));
    }
    write(keys.pointer(), AvroCodec.POINTER.encode(new RankerPointer(version, pinned)));
  }

  /** When the last contest was held and why a challenger won or lost it, if there was one. */
  public Optional<String> lastContest() {
    reader.catchUp(this::read);
    return Optional.of(contest)
        .filter(last -> last.getTime() > 0)
        .map(last -> Instant.ofEpochSecond(last.getTime() / 1000) + ": " + last.getVerdict());
  }

  /** Has the elected trainer hold a contest now. Returns false if it has not answered in time. */
  public boolean learn(Duration patience) {
    String own = UUID.randomUUID().toString();
    write(
        keys.request(),
        AvroCodec.CONTEST.encode(new ContestRecord(own, System.currentTimeMillis(), "")));
    // The trainer answers only the latest request, and that answers the earlier ones too.
    Set<String> ownOrLater = new HashSet<>(Set.of(own));
    long deadline = System.nanoTime() + patience.toNanos();
    TopicReader.Listener listener =
        (key, value) -> {
          boolean isLater = ownOrLater.contains(request);
          read(key, value);
          if (isLater) {
            ownOrLater.add(request);
          }
        };
    while (!ownOrLater.contains(contest.getRequest())) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      reader.poll(listener);
    }
    return true;
  }

  /** The request that no contest has answered yet, as far as the topic has arrived. */
  Optional<String> openRequest() {
    reader.pollArrived(record -> read(record.key(), record.value()));
    return Optional.of(request)
        .filter(last -> !last.isEmpty() && !last.equals(contest.getRequest()));
  }

  /**
   * Whether the active version is not pinned, and the newest was made by that time. A no costs no
   * question to the brokers, since it follows from what has arrived.
   */
  boolean isReplaceable(long madeBy) {
    BooleanSupplier replaceable =
        () ->
            !versions.isEmpty()
                && !pointer.getPinned()
                && versions.lastEntry().getValue().getCreatedAt() <= madeBy;
    if (replaceable.getAsBoolean()) {
      reader.catchUp(this::read);
    }
    return replaceable.getAsBoolean();
  }

  /**
   * Says how a contest went, which answers the {@code answered} request or else repeats the last
   * answer.
   */
  void report(Optional<String> answered, String verdict) {
    contest =
        new ContestRecord(
            answered.orElse(contest.getRequest()), System.currentTimeMillis(), verdict);
    write(keys.contest(), AvroCodec.CONTEST.encode(contest));
    reader.catchUp(this::read);
  }

  /** Removes all but the newest of the versions that the trainer made. */
  void prune() {
    List<Integer> old =
        versions().descendingMap().entrySet().stream()
            .filter(version -> version.getValue().getFittedUpTo() > 0)
            .skip(LEARNED_KEPT)
            .map(Map.Entry::getKey)
            .filter(version -> version != pointer.getVersion())
            .toList();
    old.forEach(version -> write(keys.version(version), null));
  }

  private void write(String key, byte @Nullable [] value) {
    if (writer == null) {
      writer = writers.get();
    }
    writer.write(Topic.RANKERS, key, value);
    writer.flush();
  }

  private void read(String key, byte @Nullable [] value) {
    try {
      if (key.equals(keys.pointer())) {
        pointer = AvroCodec.POINTER.decode(value);
      } else if (key.equals(keys.request())) {
        request = AvroCodec.CONTEST.decode(value).getRequest();
      } else if (key.equals(keys.contest())) {
        contest = AvroCodec.CONTEST.decode(value);
      }
      keys.versionOf(key)
          .ifPresent(
              version -> {
                highestVersion = Math.max(highestVersion, version);
                versions.remove(version);
                if (value != null) {
                  versions.put(version, AvroCodec.RANKER.decode(value));
                }
              });
    } catch (BadRecordException e) {
      LOG.warn("Skipped the ranker record {}: {}", key, e.getMessage());
    }
  }

  @Override
  public void close() {
    try (reader) {
      if (writer != null) {
        writer.close();
      }
    }
  }
}
