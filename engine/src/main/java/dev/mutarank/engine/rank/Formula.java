package dev.mutarank.engine.rank;

/** A method with nothing to learn. */
public record Formula(
    String name, String description, Basis basis, boolean givesProbabilities, Scorer scorer)
    implements Method {
  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) {
    return scorer;
  }
}
