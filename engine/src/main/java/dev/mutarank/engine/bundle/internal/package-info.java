/** The seam through which a kind plugs in. Unstable: it may change in any release. */
package dev.mutarank.engine.bundle.internal;
