/** Networks that classify whole graphs. Unstable: it may change in any release. */
package dev.mutarank.engine.gnn.internal;
