/** Estimates a model's accuracy from audits, and notices drift. */
package dev.mutarank.engine.quality;
