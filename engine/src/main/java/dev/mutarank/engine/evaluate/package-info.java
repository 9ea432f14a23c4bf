/** Measures how soon an order finds the mistakes. */
package dev.mutarank.engine.evaluate;
