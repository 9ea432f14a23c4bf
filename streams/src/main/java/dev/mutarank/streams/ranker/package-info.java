/** Keeps the versions of a bundle's ranker, and learns new ones from labels. */
package dev.mutarank.streams.ranker;
