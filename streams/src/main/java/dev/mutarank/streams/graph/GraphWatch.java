package dev.mutarank.streams.graph;

import dev.mutarank.engine.kind.Surroundings;
import java.util.List;

/**
 * What the topology knows of the graph. It is fed on a thread of its own, so that an update of a
 * hub, which reaches far, holds up no input.
 */
public final class GraphWatch implements GraphLog.Follower {
  private final Surroundings surroundings;
  private volatile long offset;

  public GraphWatch(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  @Override
  public void follow(List<Surroundings.Logged> changes, long upTo) {
    surroundings.follow(changes);
    offset = upTo;
  }

  public Surroundings surroundings() {
    return surroundings;
  }

  /** The offset up to which {@link #surroundings} knows the log; 0 while it is empty. */
  public long offset() {
    return offset;
  }

  /** Whether the graph has changed for an input that was scored at {@code scoredAt}. */
  public boolean outdates(String id, long scoredAt) {
    return surroundings.changedAt(id) >= scoredAt;
  }
}
