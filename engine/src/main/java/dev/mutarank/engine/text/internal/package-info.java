/** The provider of texts. Unstable: it may change in any release. */
package dev.mutarank.engine.text.internal;
