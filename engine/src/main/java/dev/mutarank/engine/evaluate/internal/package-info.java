/** Replays labeling in rounds, with and without learning. It may change in any release. */
package dev.mutarank.engine.evaluate.internal;
