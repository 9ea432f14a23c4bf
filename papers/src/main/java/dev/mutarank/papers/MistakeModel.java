package dev.mutarank.papers;

import java.io.IOException;

/** A fitted classifier of mistakes, which a ranker stores as JSON. */
interface MistakeModel {
  /** The chance that the input with these features is a mistake. */
  double probability(float[] features);

  /** Fails unless what was read is whole, and can score so many features. */
  void check(int features) throws IOException;
}
