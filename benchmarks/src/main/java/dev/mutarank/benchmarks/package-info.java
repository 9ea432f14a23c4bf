/** The measurements behind docs/results.md, and the fault suite. */
package dev.mutarank.benchmarks;
