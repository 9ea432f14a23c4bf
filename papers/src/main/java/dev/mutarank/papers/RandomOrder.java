package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Scorer;
import java.io.IOException;
import java.util.List;

/** A random order that depends only on the bundle's seed and each input's id. */
final class RandomOrder extends PaperMethod {
  RandomOrder() {
    super("random", "a seeded random order", Basis.CHANCE, Score.ORDER);
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    return Json.bytes(seed);
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    long seed = Json.parse(parameters, Long.class);
    return features -> Seeds.stream(seed, "random/" + features.id()).nextDouble();
  }
}
