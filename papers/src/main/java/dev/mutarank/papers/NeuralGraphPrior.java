package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.util.List;

/** GraphPrior's neural ranker, which its paper calls DNGP. */
final class NeuralGraphPrior extends PaperMethod {
  NeuralGraphPrior() {
    super(
        "graphprior-neural",
        "GraphPrior: a neural network on the model mutants' kill bits",
        Basis.MUTANTS,
        Score.PROBABILITY);
  }

  @Override
  public byte[] fit(List<Labeled> labels, Layout layout, long seed, Progress progress) {
    Rows rows = BitMethod.rows(labels, columns(layout));
    try (Compute compute = new Compute("cpu")) {
      return Json.bytes(Perceptron.fit(rows, Seeds.stream(seed, name()), compute));
    }
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    int[] columns = columns(featurizer.layout());
    Perceptron network = Json.parse(parameters, Perceptron.class);
    network.check(columns.length);
    return features -> network.probability(BitMethod.bits(features, columns));
  }

  private static int[] columns(Layout layout) {
    return layout.bitsOf(Group.MODEL_FAMILY).stream().toArray();
  }
}
