/** Writes and opens bundles of any kind, and scores files with them. */
package dev.mutarank.engine.bundle;
