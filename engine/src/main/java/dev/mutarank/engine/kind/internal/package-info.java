/** Probes, and the scorer that runs them. Unstable: it may change in any release. */
package dev.mutarank.engine.kind.internal;
