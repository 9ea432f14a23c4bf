package dev.mutarank.streams.ranker;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.slices.internal.Slice;
import dev.mutarank.engine.slices.internal.SliceCatalog;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.internal.BundleNotes;
import dev.mutarank.streams.log.internal.LogEvent;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the pointer on the rankers topic. A ranker that is damaged or does not fit the bundle is
 * reported once and never used. Until the topic has one, the bundle's own serves as version 0.
 * Thread-safe.
 */
public final class ActiveRanker {
  private static final Logger LOG = LoggerFactory.getLogger(ActiveRanker.class);

  private final RankerKeys keys;
  private final Featurizer featurizer;
  private final Counter rejected;
  private final BundleNotes notes = new BundleNotes();
  private final RankerChanges changes =
      new RankerChanges(System.currentTimeMillis(), LogEvent::log);
  private volatile List<Slice> slices = List.of();
  private byte @Nullable [] slicesSeen;
  private volatile Loaded current;
  private byte[] lastSeen = new byte[0];

  /**
   * A ranker that is ready to score.
   *
   * @param identity differs for any two records, even if two publishers raced for one version
   */
  public record Loaded(int version, String identity, Scorer scorer, boolean givesProbabilities) {
    public Loaded(int version, String identity, Scorer scorer) {
      this(version, identity, scorer, true);
    }
  }

  public ActiveRanker(Bundle bundle, MeterRegistry metrics) {
    keys = new RankerKeys(bundle.id());
    featurizer = bundle.featurizer();
    current = load(0, keys.version(0), bundle.ranker());
    rejected = metrics.counter("mutarank.rankers.rejected");
  }

  public Loaded current() {
    return current;
  }

  /** The slices that the trainer has found for the bundle. Their type is internal. */
  public List<Slice> slices() {
    return slices;
  }

  /** Looks for a change in the topic, whose latest value per key {@code topic} gives. */
  public synchronized Loaded refresh(Function<String, byte @Nullable []> topic) {
    refreshSlices(topic);
    byte[] seen = topic.apply(keys.pointer());
    try {
      if (seen != null) {
        RankerPointer pointer = AvroCodec.POINTER.decode(seen);
        byte[] record = topic.apply(keys.version(pointer.getVersion()));
        seen = record;
        if (record != null && !Arrays.equals(record, lastSeen)) {
          adopt(pointer.getVersion(), record);
        }
        if (record != null && current.version() == pointer.getVersion()) {
          changes.see(pointer, () -> AvroCodec.RANKER.decode(record));
        }
      }
    } catch (BadRecordException | BadInputException e) {
      if (!Arrays.equals(seen, lastSeen)) {
        rejected.increment();
        LogEvent.RANKER_REJECTED.log(
            "Keeping ranker version %d, because the active one is unusable: %s"
                .formatted(current.version(), e.getMessage()),
            Map.of("ranker", current.version()));
      }
    }
    lastSeen = seen == null ? lastSeen : seen;
    return current;
  }

  /**
   * Goes back to the ranker that a partition last scored with, if this process has found no usable
   * one. A restart under a damaged ranker then changes no score.
   */
  public synchronized void resume(String identity, Function<String, byte @Nullable []> topic) {
    Matcher last =
        Pattern.compile(Pattern.quote(keys.bundle()) + "/([1-9]\\d{0,8})/").matcher(identity);
    if (current.version() == 0 && last.lookingAt()) {
      int version = Integer.parseInt(last.group(1));
      try {
        Optional.ofNullable(topic.apply(keys.version(version)))
            .ifPresent(record -> adopt(version, record));
      } catch (BadRecordException | BadInputException e) {
        LOG.warn("Ranker version {} is unusable too: {}", version, e.getMessage());
      }
    }
  }

  private void refreshSlices(Function<String, byte @Nullable []> topic) {
    String key = BundleNotes.slicesKey(keys.bundle());
    byte[] seen = topic.apply(key);
    if (!Arrays.equals(seen, slicesSeen)) {
      slicesSeen = seen;
      notes.read(key, seen);
      slices = notes.catalog(keys.bundle()).map(SliceCatalog::slices).orElse(List.of());
    }
  }

  private void adopt(int version, byte[] record) {
    current =
        load(
            version,
            keys.version(version) + "/" + Arrays.hashCode(record),
            Wire.toRanker(AvroCodec.RANKER.decode(record)));
  }

  private Loaded load(int version, String identity, Ranker ranker) {
    return new Loaded(
        version,
        identity,
        ranker.load(featurizer),
        Methods.named(ranker.method()).givesProbabilities());
  }
}
