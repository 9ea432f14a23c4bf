/** The edges of one graph as inputs. Unstable: it may change in any release. */
package dev.mutarank.engine.edge.internal;
