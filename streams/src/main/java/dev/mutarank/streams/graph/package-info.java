/** Follows the log of graph updates, for the workers and for the topology. */
package dev.mutarank.streams.graph;
