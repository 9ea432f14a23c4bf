package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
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

  /** The ranker reads features by their place, so any other groups would give wrong scores. */
  void requireLoaded(Layout loaded) {
    if (!loaded.equals(layout)) {
      throw new BadInputException(
          "the bundle was prepared with the mutants %s, but its recipe '%s' now loads %s; use the release and libraries that prepared it, or rerun prepare"
              .formatted(summary(layout), recipe, summary(loaded)));
    }
  }

  private static List<String> summary(Layout layout) {
    return layout.groups().stream().map(group -> group.size() + " " + group.name()).toList();
  }
}
