/** Runs and trains graph neural networks. */
package dev.mutarank.engine.gnn;
