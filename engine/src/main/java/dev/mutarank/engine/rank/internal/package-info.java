/**
 * Learns from live labels: live mutants, the ranker that adds them to the first one, and the
 * contest that chooses among recipes. It may change in any release.
 */
package dev.mutarank.engine.rank.internal;
