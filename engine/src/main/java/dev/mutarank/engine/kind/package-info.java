/** What all kinds of input share: inputs, predictions, groups and their outcomes. */
package dev.mutarank.engine.kind;
