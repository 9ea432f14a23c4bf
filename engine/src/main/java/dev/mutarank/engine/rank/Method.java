package dev.mutarank.engine.rank;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Layout;
import java.io.IOException;
import java.util.List;

/** A way to order inputs. Other modules add theirs through {@link MethodProvider}. */
public interface Method {

  /** What a method's scores come from. */
  enum Basis {
    MUTANTS,
    CONFIDENCE,
    CHANCE
  }

  /** The value of {@code --method}. */
  String name();

  String description();

  default Basis basis() {
    return Basis.MUTANTS;
  }

  /** Whether it is meant for such a bundle, and so is among those compared by default. */
  default boolean appliesTo(Layout layout) {
    return true;
  }

  /**
   * Learns from labeled rows and returns what {@link #load} needs.
   *
   * @throws BadInputException if the rows cannot teach this method
   */
  default byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    return new byte[0];
  }

  /** Makes the scorer, in plain Java: scoring needs no native library. */
  Scorer load(byte[] parameters, Featurizer featurizer) throws IOException;

  /** Whether scores estimate the chance of a mistake, and are not only an order. */
  default boolean givesProbabilities() {
    return true;
  }
}
