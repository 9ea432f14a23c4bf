package dev.mutarank.streams.ranker;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One bundle's rankers, as their topic holds them. Versions count from 1. Not thread-safe. */
public final class RankerTopic implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RankerTopic.class);

  private final Supplier<TopicWriter> writers;
  private final RankerKeys keys;
  private final TopicReader reader;
  private final NavigableMap<Integer, RankerRecord> versions = new TreeMap<>();
  private RankerPointer pointer = new RankerPointer(0, false);
  private int highestVersion;

  public RankerTopic(Deployment deployment, String bundle) {
    this(bundle, new TopicReader(deployment, Topic.RANKERS), () -> new TopicWriter(deployment));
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

  private void write(String key, byte[] value) {
    try (TopicWriter writer = writers.get()) {
      writer.write(Topic.RANKERS, key, value);
      writer.flush();
    }
  }

  private void read(String key, byte @Nullable [] value) {
    try {
      if (key.equals(keys.pointer())) {
        pointer = AvroCodec.POINTER.decode(value);
      }
      keys.versionOf(key)
          .ifPresent(
              version -> {
                highestVersion = Math.max(highestVersion, version);
                versions.remove(version);
                versions.put(version, AvroCodec.RANKER.decode(value));
              });
    } catch (BadRecordException e) {
      LOG.warn("Skipped the ranker record {}: {}", key, e.getMessage());
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
