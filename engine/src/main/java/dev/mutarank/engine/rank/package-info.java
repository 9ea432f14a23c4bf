/** Turns outcomes into features, scores and reasons. */
package dev.mutarank.engine.rank;
