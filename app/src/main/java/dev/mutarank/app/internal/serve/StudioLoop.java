package dev.mutarank.app.internal.serve;

import dev.mutarank.app.http.Items;
import dev.mutarank.connectors.Backoff;
import dev.mutarank.connectors.labelstudio.StudioApi;
import dev.mutarank.connectors.labelstudio.StudioSync;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.streams.queue.Desk;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.errors.InterruptException;

/** Runs Label Studio's rounds against this process's desk, as one labeler. */
final class StudioLoop {
  private static final String LABELER = "label-studio";
  private static final int LEASE_SECONDS = 24 * 3600;
  private static final int LARGEST_CLAIM = 1_000;
  private static final long SHORTEST_REST_MS = 5_000;

  /** A large project takes long to list, and its server has other work. */
  private static final int REST_PER_WORK = 10;

  private final ServedModel.Parts parts;
  private final Desk desk;
  private final StudioSync sync;
  private final Backoff backoff;
  private long restUntil;

  StudioLoop(StudioApi api, int backlog, ServedModel.Parts parts) {
    this.parts = parts;
    desk = parts.pipeline().desk().orElseThrow();
    sync =
        new StudioSync(
            api,
            new StudioSync.Queue(
                this::claim, this::hold, desk::label, parts.pipeline()::admittedAt),
            backlog,
            Duration.ofMinutes(2));
    backoff = new Backoff(LABELER, parts.metrics());
  }

  void step() {
    long start = System.currentTimeMillis();
    if (start < restUntil) {
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    } else if (backoff.attempt(sync::round)) {
      restUntil =
          start + Math.max(SHORTEST_REST_MS, REST_PER_WORK * (System.currentTimeMillis() - start));
    }
  }

  private List<StudioSync.Item> claim(int count) {
    try {
      return desk
          .claimNext(
              new Envelopes.ClaimOrder(LABELER, Math.min(LARGEST_CLAIM, count), LEASE_SECONDS))
          .stream()
          .map(place -> item(place))
          .toList();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private StudioSync.Item item(Priority place) {
    Items.Shown shown = parts.items().show(place.id());
    return new StudioSync.Item(place, shown.text(), shown.image());
  }

  /** Renews a lease once half of it has passed. */
  private void hold(String id) {
    try {
      if (parts
          .pipeline()
          .queue()
          .find(id)
          .filter(place -> place.claimedUntil() - System.currentTimeMillis() < 500L * LEASE_SECONDS)
          .isPresent()) {
        desk.claim(new ClaimRecord(id, LABELER, LEASE_SECONDS, true, ""));
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
