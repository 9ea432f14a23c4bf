package dev.mutarank.engine.rank;

/** Scores inputs from 0 to 1; the higher, the likelier a mistake. Thread-safe. */
@FunctionalInterface
public interface Scorer {
  double score(Features features);
}
