package dev.mutarank.example;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;

/**
 * Scores inputs inside a serving program. Keep one per thread, since loading the mutants takes
 * time.
 */
public final class Suspicion implements AutoCloseable {
  private final Bundle bundle;
  private final Compute compute = new Compute("auto");
  private final Kind<?> kind;

  /** Takes a file from {@code mutarank prepare}. */
  public Suspicion(Path bundleFile) {
    bundle = Bundle.open(bundleFile);
    kind = bundle.kind(compute);
  }

  /** The inputs, the likeliest mistake first. */
  public List<Ranked> rank(List<Input> inputs) {
    List<Features> features = bundle.features(kind, inputs, Progress.SILENT);
    return bundle.ranker().rank(features, bundle.featurizer());
  }

  @Override
  public void close() {
    compute.close();
    bundle.close();
  }
}
