package dev.mutarank.engine.rank.internal;

/**
 * What live mutants learn from: an input's class, beside what the first ranker expected of it.
 *
 * @param age its time, counted from that of {@link Lessons#origin}
 * @param doubt the first ranker's probability that the class is {@code rival}, and not {@code
 *     answer}
 */
record Example(float[] vector, float age, int label, int answer, int rival, float doubt) {
  /** Older than any live label. */
  private static final float LONG_AGO = -Float.MAX_VALUE;

  /** The first ranker has learned the reference already, so nothing there surprises it. */
  static Example ofReference(float[] vector, int label) {
    return new Example(vector, LONG_AGO, label, label, label, 0);
  }

  boolean isLive() {
    return age != LONG_AGO;
  }
}
