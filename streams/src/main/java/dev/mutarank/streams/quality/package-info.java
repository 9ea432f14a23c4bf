/** Turns audits and tallies into reports and metrics of the model's quality. */
package dev.mutarank.streams.quality;
