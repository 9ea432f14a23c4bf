/** The published recipes, methods and attacks, as services of the engine. */
package dev.mutarank.papers;
