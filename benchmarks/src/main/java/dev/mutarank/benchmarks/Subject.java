package dev.mutarank.benchmarks;

import java.util.List;

/** A model, with one result per seed. */
record Subject(String dataset, String variant, List<Trial.Result> bySeed) {
  String name() {
    return dataset + " " + variant;
  }
}
