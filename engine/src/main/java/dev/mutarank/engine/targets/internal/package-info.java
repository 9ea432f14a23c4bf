/**
 * Gives regression and multi-label their mutants, for any kind of input. The labels are sorted into
 * a few grades, which the kind's usual mutants learn as classes. Their guesses and a linear one are
 * pooled into the chance that the answer is wrong.
 */
package dev.mutarank.engine.targets.internal;
