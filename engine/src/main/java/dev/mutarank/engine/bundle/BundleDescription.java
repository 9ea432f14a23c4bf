package dev.mutarank.engine.bundle;

import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Pool;
import dev.mutarank.engine.rank.Ranker;
import java.util.List;

/**
 * What a bundle holds, beyond its kind's own parts.
 *
 * @param labeledIds inputs that need no place in a queue, because the bundle has their label
 */
record BundleDescription(
    String kind,
    String recipe,
    long seed,
    Layout layout,
    Pool pool,
    Ranker ranker,
    List<String> labeledIds) {
  static final String PART = "bundle.json";
}
