package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Scorer;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Six of the uncertainty thesis's nine strategies: each score of the ensemble's mean probabilities,
 * and of the Flipout network's. The other three score the model itself.
 *
 * @param source the networks that are averaged, as {@link DeepEnsemble} names them
 */
record SampledUncertainty(String source, UncertaintyScore score) implements Method {
  static final List<SampledUncertainty> ALL =
      Stream.of(DeepEnsemble.ENSEMBLE, DeepEnsemble.FLIPOUT)
          .flatMap(
              source ->
                  Stream.of(UncertaintyScore.values())
                      .map(score -> new SampledUncertainty(source, score)))
          .toList();

  /** It measures one feature for each of {@link #ALL}, in that order. */
  static final Group GROUP =
      Group.measures("uncertainty", ALL.stream().map(SampledUncertainty::feature).toList());

  @Override
  public String name() {
    return source + "-" + score.word();
  }

  @Override
  public String description() {
    return "the %s of the five %s networks' mean probabilities".formatted(score.title(), source);
  }

  @Override
  public boolean givesProbabilities() {
    return false;
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return layout.measures(feature());
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    if (!appliesTo(layout)) {
      throw new BadInputException(
          "this bundle does not measure that; prepare images with --recipe paper, again if an earlier release did");
    }
    return new byte[0];
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    int place = Measured.placeOf(feature(), featurizer);
    return features -> features.values()[place];
  }

  private String feature() {
    return "uncertainty." + name();
  }
}
