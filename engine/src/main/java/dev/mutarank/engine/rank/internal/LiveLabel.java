package dev.mutarank.engine.rank.internal;

import dev.mutarank.engine.rank.Features;

/**
 * A label that came in service, with its input's features.
 *
 * @param label the true class, which the model may lack
 * @param auditChance the chance with which it was drawn at random, or 0 if it came from the queue
 * @param trainedOn whether the bundle was prepared with it, so that it teaches but judges no ranker
 */
public record LiveLabel(Features features, String label, double auditChance, boolean trainedOn) {
  public static LiveLabel fromQueue(Features features, String label) {
    return new LiveLabel(features, label, 0, false);
  }
}
