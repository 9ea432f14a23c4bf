package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * LongTest's ranker: a random forest on the contrastive network's view of a document. It never
 * reads the model's probabilities.
 */
final class LongTest extends PaperMethod {
  static final String NAME = "longtest";

  record Fitted(Contrast contrast, BitModel forest) {}

  LongTest() {
    super(
        NAME,
        "LongTest: a forest on contrastive embeddings of ten chunks",
        Basis.MUTANTS,
        Score.PROBABILITY);
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return layout.groups().contains(LongTestVectors.GROUP);
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    if (!appliesTo(layout)) {
      throw new BadInputException("this bundle keeps no chunks; prepare texts with --recipe paper");
    }
    BitMethod.requireBothOutcomes(rows.stream().filter(Labeled::wrong).count(), rows.size());
    Learner.requireLibraries(List.of(Learner.FOREST));
    Function<Features, float[]> vector = vectorIn(layout);
    try (Compute compute = new Compute("cpu")) {
      Rows plain = Rows.of(rows, row -> vector.apply(row.features()), Labeled::wrong);
      Contrast contrast = Contrast.fit(plain, Seeds.stream(seed, NAME), compute);
      Rows embedded =
          new Rows(plain.features().stream().map(contrast::apply).toList(), plain.targets());
      return Json.bytes(new Fitted(contrast, Learner.FOREST.fit(embedded, seed)));
    }
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    Fitted fitted = Json.parse(parameters, Fitted.class);
    fitted.forest().check(LongTestVectors.COMPONENTS);
    Function<Features, float[]> vector = vectorIn(featurizer.layout());
    return features -> fitted.forest().probability(fitted.contrast().apply(vector.apply(features)));
  }

  private static Function<Features, float[]> vectorIn(Layout layout) {
    int start = Featurizer.namesOf(layout).indexOf(LongTestVectors.GROUP.subjects().get(0));
    return features ->
        Arrays.copyOfRange(features.values(), start, start + LongTestVectors.COMPONENTS);
  }
}
