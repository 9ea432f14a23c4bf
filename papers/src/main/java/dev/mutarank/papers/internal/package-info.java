/** The uncertainty thesis's generated image sets and its correlations, for the hidden commands. */
package dev.mutarank.papers.internal;
