/** Finds inputs in folders, arrays and columns. */
package dev.mutarank.engine.source;
