/** The provider of nodes. Unstable: it may change in any release. */
package dev.mutarank.engine.node.internal;
