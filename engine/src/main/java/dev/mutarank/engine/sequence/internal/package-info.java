/** The provider of sequences. Unstable: it may change in any release. */
package dev.mutarank.engine.sequence.internal;
