/** The mutants that images, texts and sequences share. */
package dev.mutarank.engine.deep;
