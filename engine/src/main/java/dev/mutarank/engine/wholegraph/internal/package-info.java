/** Whole graphs, such as molecules, as inputs. Unstable: it may change in any release. */
package dev.mutarank.engine.wholegraph.internal;
