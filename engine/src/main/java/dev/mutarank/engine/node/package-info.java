/** Nodes of a graph as inputs. */
package dev.mutarank.engine.node;
