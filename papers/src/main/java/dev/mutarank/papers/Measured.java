package dev.mutarank.papers;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Scorer;
import java.io.IOException;
import java.util.List;

/**
 * Orders by one measured feature.
 *
 * @param scale a usual size of the feature; below zero where a low value is suspect
 * @param remedy how to get a bundle that has it
 */
record Measured(String name, String description, String feature, double scale, String remedy)
    implements Method {
  @Override
  public boolean givesProbabilities() {
    return false;
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return layout.measures(feature);
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    if (!appliesTo(layout)) {
      throw new BadInputException("this bundle does not measure that; " + remedy);
    }
    return new byte[0];
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    int place = placeOf(feature, featurizer);
    return features -> {
      double value = features.values()[place] / scale;
      return (1 + value / (1 + Math.abs(value))) / 2;
    };
  }

  static int placeOf(String feature, Featurizer featurizer) throws IOException {
    int place = featurizer.names().indexOf(feature);
    if (place < 0) {
      throw new IOException("the bundle has no " + feature);
    }
    return place;
  }
}
