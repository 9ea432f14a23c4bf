/** What the providers of the deep kinds share. Unstable: it may change in any release. */
package dev.mutarank.engine.deep.internal;
