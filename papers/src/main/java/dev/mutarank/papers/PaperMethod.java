package dev.mutarank.papers;

import dev.mutarank.engine.rank.Method;

/** A published method. The constructor takes what it says about itself. */
abstract class PaperMethod implements Method {
  /** Whether a score estimates the chance of a mistake, or only orders the inputs. */
  enum Score {
    PROBABILITY,
    ORDER
  }

  private final String name;
  private final String description;
  private final Basis basis;
  private final Score score;

  PaperMethod(String name, String description, Basis basis, Score score) {
    this.name = name;
    this.description = description;
    this.basis = basis;
    this.score = score;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  @Override
  public final Basis basis() {
    return basis;
  }

  @Override
  public final boolean givesProbabilities() {
    return score == Score.PROBABILITY;
  }
}
