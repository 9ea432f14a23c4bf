package dev.mutarank.streams;

import java.nio.file.Path;

/**
 * One process of a deployment.
 *
 * @param name stays the same across restarts
 * @param stateFolder where its state stores are
 */
public record Instance(String name, Path stateFolder) {}
