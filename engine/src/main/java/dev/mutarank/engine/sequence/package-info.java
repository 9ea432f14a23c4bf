/** Sequences as inputs, with their LSTM or GRU. */
package dev.mutarank.engine.sequence;
