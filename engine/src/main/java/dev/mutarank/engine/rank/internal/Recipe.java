package dev.mutarank.engine.rank.internal;

/** A way to fit live mutants. */
enum Recipe {
  /**
   * Suits data that has moved a little, since the reference fills in what few labels leave open.
   */
  WITH_REFERENCE("live and reference labels", 14),

  /** Suits data that has left the reference behind, and a bundle that has none. */
  LIVE_ALONE("live labels alone", 12);

  private final String words;
  private final int smallestSplit;

  Recipe(String words, int smallestSplit) {
    this.words = words;
    this.smallestSplit = smallestSplit;
  }

  String words() {
    return words;
  }

  /** A node with fewer examples than this is a leaf. */
  int smallestSplit() {
    return smallestSplit;
  }
}
