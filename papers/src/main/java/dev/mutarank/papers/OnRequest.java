package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Scorer;
import java.io.IOException;
import java.util.List;

/** A variant that runs only when it is named, so that a plain {@code evaluate} stays quick. */
final class OnRequest extends PaperMethod {
  private final Method method;

  OnRequest(Method method) {
    super(
        method.name(),
        method.description(),
        method.basis(),
        method.givesProbabilities() ? Score.PROBABILITY : Score.ORDER);
    this.method = method;
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return false;
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    return method.fit(rows, layout, seed, progress);
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    return method.load(parameters, featurizer);
  }
}
