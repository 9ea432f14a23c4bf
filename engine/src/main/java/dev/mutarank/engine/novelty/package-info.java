/** Measures how unfamiliar an input is. */
package dev.mutarank.engine.novelty;
