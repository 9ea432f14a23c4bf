package dev.mutarank.streams.topology;

/**
 * How a record reached its owner.
 *
 * @param ahead whether it took the desk topic, and so may have overtaken others
 */
record Arrival(long admittedAt, boolean ahead) {}
