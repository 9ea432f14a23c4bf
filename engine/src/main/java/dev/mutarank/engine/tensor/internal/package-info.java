/** Choosing a device, and reading from it. Unstable: it may change in any release. */
package dev.mutarank.engine.tensor.internal;
