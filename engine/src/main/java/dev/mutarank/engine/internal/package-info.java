/** Lookups by name. Unstable: it may change in any release. */
package dev.mutarank.engine.internal;
