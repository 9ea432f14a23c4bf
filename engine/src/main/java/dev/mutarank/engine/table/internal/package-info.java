/** The provider of rows. Unstable: it may change in any release. */
package dev.mutarank.engine.table.internal;
