/** Small graphs, and drawings of graphs. Unstable: it may change in any release. */
package dev.mutarank.engine.graph.internal;
