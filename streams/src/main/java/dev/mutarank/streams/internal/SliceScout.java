package dev.mutarank.streams.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.slices.internal.SliceCatalog;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Searches the stream's sample for slices, and publishes them for the topology and the reports. Not
 * thread-safe.
 */
public final class SliceScout implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SliceScout.class);
  private static final int FEWEST_INPUTS = 200;

  /**
   * A batch is searched once it has all come, and a stream that never pauses at intervals. A new
   * list of slices rescores the queue.
   */
  private static final Duration QUIET = Duration.ofSeconds(2);

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
  private static final int REST_PER_WORK = 10;

  private final SampleView sample = new SampleView();
  private final BundleNotes notes = new BundleNotes();
  private final Bundle bundle;
  private final BooleanSupplier elected;
  private final TopicReader observations;
  private final TopicReader rankers;
  private final TopicWriter writer;
  private long firstChange;
  private long lastChange;
  private long restUntil;

  /** It searches only while it is {@code elected}. */
  public SliceScout(Deployment deployment, Bundle bundle, BooleanSupplier elected) {
    this.bundle = bundle;
    this.elected = elected;
    observations = TopicReader.following(deployment, Topic.OBSERVATIONS);
    rankers = new TopicReader(deployment, Topic.RANKERS);
    writer = new TopicWriter(deployment);
  }

  public void step() {
    observations.poll(this::read);
    long now = System.currentTimeMillis();
    boolean due =
        now - lastChange >= QUIET.toMillis() || now - firstChange >= LONGEST_WAIT.toMillis();
    if (firstChange > 0 && due && now >= restUntil && elected.getAsBoolean()) {
      try {
        search();
        firstChange = 0;
      } catch (KafkaUnavailableException e) {
        LOG.warn("The search for slices is on hold: {}", e.getMessage());
      }
      restUntil =
          System.currentTimeMillis()
              + Math.max(QUIET.toMillis(), REST_PER_WORK * (System.currentTimeMillis() - now));
    }
  }

  /**
   * The catalog after a search of the sample. Audits that came before the last learned score may
   * have taught it.
   */
  public static SliceCatalog searched(SliceCatalog known, SampleView view, String bundle) {
    SampleView.Sample all = view.all(bundle);
    SampleView.Sample newest = view.newest(bundle);
    long since =
        Stream.concat(all.members().stream(), newest.members().stream())
            .filter(SampleView.Sampled::learned)
            .mapToLong(one -> one.admittedAt() + 1)
            .max()
            .orElse(0);
    return all.members().size() < FEWEST_INPUTS
        ? known.unchangedAt(newest.newestAdmission())
        : known.after(
            all.rows(), view.newestAgainstEarlier(bundle), since, newest.newestAdmission());
  }

  private void search() {
    rankers.catchUp(notes::read);
    SliceCatalog next =
        searched(
            notes.catalog(bundle.id()).orElseGet(() -> SliceCatalog.empty(bundle.traits())),
            sample,
            bundle.id());
    writer.write(Topic.RANKERS, BundleNotes.slicesKey(bundle.id()), Json.bytes(next));
    writer.flush();
  }

  private void read(String key, byte @Nullable [] value) {
    try {
      if (sample.read(key, value)) {
        lastChange = System.currentTimeMillis();
        firstChange = firstChange > 0 ? firstChange : lastChange;
      }
    } catch (BadRecordException e) {
      LOG.warn("Skipped the observation {}: {}", BadInputException.quote(key), e.getMessage());
    }
  }

  @Override
  public void close() {
    try (observations;
        rankers) {
      writer.close();
    }
  }
}
