/** Flags that several commands share. Unstable: it may change in any release. */
package dev.mutarank.app.internal.options;
