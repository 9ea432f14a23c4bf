package dev.mutarank.engine.bundle;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Extended;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.novelty.Detector;
import java.io.IOException;
import java.util.List;

/**
 * Gives any kind the Mahalanobis detector of unfamiliar inputs, on the kind's own embedding.
 *
 * @param <T> a decoded input
 */
final class Watching<T> extends Extended<T> {
  private static final String PART = "detector.json";
  private static final int MOST_FITTED = 10_000;

  private final Detector detector;

  private Watching(Kind<T> kind, Detector detector) {
    super(kind, Group.STRANGENESS);
    this.detector = detector;
  }

  /** The kind as it is, if it has its own detector, no embedding or too few labels. */
  static <T> Kind<T> fit(Kind<T> kind, List<Trained.Reference> reference, long seed) {
    if (reference.size() < Detector.FEWEST_LABELS
        || kind.layout().groups().contains(Group.STRANGENESS)) {
      return kind;
    }
    List<Trained.Reference> sample =
        Seeds.sample(reference, MOST_FITTED, Seeds.stream(seed, "detector"));
    List<float[]> vectors =
        Batches.map(
            sample,
            kind.batchSize(),
            batch -> kind.embed(batch.stream().map(label -> kind.decode(label.input())).toList()));
    return vectors.isEmpty()
        ? kind
        : new Watching<>(
            kind,
            Detector.fit(vectors, sample.stream().mapToInt(Trained.Reference::label).toArray()));
  }

  /** With the bundle's detector, if it has one. */
  static <T> Kind<T> read(Kind<T> kind, ArchiveReader archive) {
    return archive.has(PART) ? new Watching<>(kind, archive.readJson(PART, Detector.class)) : kind;
  }

  @Override
  protected List<float[]> measure(List<T> inputs) {
    return embed(inputs).stream()
        .map(vector -> new float[] {detector.strangeness(vector)})
        .toList();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    archive.addJson(PART, detector);
    super.save(archive);
  }
}
