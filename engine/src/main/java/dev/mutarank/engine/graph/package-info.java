/** Graphs in memory, in files and under live updates. */
package dev.mutarank.engine.graph;
