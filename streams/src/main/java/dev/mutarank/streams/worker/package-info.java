/** Runs the model and its mutants on the topology's tasks, and writes the verdicts. */
package dev.mutarank.streams.worker;
