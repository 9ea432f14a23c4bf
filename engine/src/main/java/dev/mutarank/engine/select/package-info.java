/** Spends a budget of labels on a goal. */
package dev.mutarank.engine.select;
