package dev.mutarank.engine.targets.internal;

/** A labeled input as a vector, with the fold of mutants that must not see it. */
record Point(float[] vector, double[] targets, int fold) {}
