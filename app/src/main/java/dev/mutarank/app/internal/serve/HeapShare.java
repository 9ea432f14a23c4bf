package dev.mutarank.app.internal.serve;

import dev.mutarank.streams.QueueSettings;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Deals the heap out to the models' queues, so that a flood fills one's own share and no more. */
record HeapShare(long heapBytes, int models) {
  /** A pending input in the topology and the api together, with room for the collector. */
  private static final long BYTES_PER_PENDING = 2 << 10;

  /** For the embedded broker, the server and whatever else there is once. */
  private static final long BYTES_SHARED = 256L << 20;

  private static final int STEP = 10_000;

  /** The {@code --max-pending} of a model that was given none. */
  int defaultPending() {
    int usual = QueueSettings.DEFAULTS.maxPending();
    long share = room() / models / STEP * STEP;
    return models == 1 ? usual : (int) Math.min(usual, Math.max(STEP, share));
  }

  Optional<String> warning(List<ModelSettings> served, Collection<ModelOptions> options) {
    long wanted = served.stream().mapToLong(one -> one.pipeline().queue().maxPending()).sum();
    if (models > 1 && wanted > room()) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "the queues may grow to %,d inputs together, and the heap holds about %,d, so one model's flood can stop the others; lower --max-pending, or allow more with JAVA_OPTS=-Xmx8g",
              wanted,
              room()));
    }
    if (defaultPending() < QueueSettings.DEFAULTS.maxPending()
        && !options.stream().allMatch(ModelOptions::namesMaxPending)) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "each model's share of the heap holds %,d pending inputs, past which its lowest scores leave the queue; choose with --max-pending, or allow more with JAVA_OPTS=-Xmx8g",
              defaultPending()));
    }
    return Optional.empty();
  }

  private long room() {
    return Math.max(0, heapBytes - BYTES_SHARED) / BYTES_PER_PENDING;
  }
}
