package dev.mutarank.engine.kind;

import java.util.List;
import java.util.Map;

/** Trains the model again with more labels, or a stand-in for it. Thread-safe. */
public interface Retraining {
  /** What is trained, as the end of "the accuracy of". */
  String description();

  /** The classes that it gives the {@code asked} inputs once it has learned {@code added}. */
  int[] answers(Map<String, Integer> added, List<String> asked, long seed);
}
