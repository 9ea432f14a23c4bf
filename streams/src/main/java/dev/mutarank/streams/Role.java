package dev.mutarank.streams;

/** The jobs that a process may take. Each scales on its own. */
public enum Role {
  /** Admits inputs, joins verdicts and keeps the queue. */
  TOPOLOGY,
  /** Runs mutants. */
  WORKER,
  /** Learns from labels, and writes the rankers topic. */
  TRAINER,
  /** Follows the queue, to serve it over HTTP. */
  API
}
