package dev.mutarank.engine.bundle;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.Probe;
import dev.mutarank.engine.novelty.Detector;
import java.io.IOException;
import java.util.List;

/**
 * The Mahalanobis detector of unfamiliar inputs. It serves any kind, on that kind's embedding.
 *
 * @param <T> a decoded input
 */
record NoveltyProbe<T>(Kind<T> kind, Detector detector) implements Probe<T> {
  private static final String PART = "detector.json";
  private static final int MOST_FITTED = 10_000;

  /** None if the kind has its own detector, no embedding or too few labels. */
  static <T> List<Probe<T>> fit(Kind<T> kind, List<Trained.Reference> reference, long seed) {
    if (reference.size() < Detector.FEWEST_LABELS
        || kind.layout().groups().contains(Group.STRANGENESS)) {
      return List.of();
    }
    List<Trained.Reference> sample =
        Seeds.sample(reference, MOST_FITTED, Seeds.stream(seed, "detector"));
    List<float[]> vectors =
        Batches.map(
            sample,
            kind.batchSize(),
            batch -> kind.embed(batch.stream().map(label -> kind.decode(label.input())).toList()));
    int[] labels = sample.stream().mapToInt(Trained.Reference::label).toArray();
    return vectors.isEmpty()
        ? List.of()
        : List.of(new NoveltyProbe<>(kind, Detector.fit(vectors, labels)));
  }

  /** The same detector, for a kind that embeds as this one does. */
  static <T> List<Probe<T>> moved(List<? extends Probe<?>> fitted, Kind<T> kind) {
    return fitted.stream()
        .<Probe<T>>map(one -> new NoveltyProbe<>(kind, ((NoveltyProbe<?>) one).detector))
        .toList();
  }

  /** The bundle's detector, if it has one. */
  static <T> List<Probe<T>> read(Kind<T> kind, ArchiveReader archive) {
    return archive.has(PART)
        ? List.of(new NoveltyProbe<>(kind, archive.readJson(PART, Detector.class)))
        : List.of();
  }

  @Override
  public Group group() {
    return Group.STRANGENESS;
  }

  @Override
  public List<float[]> run(List<T> batch) {
    return kind.embed(batch).stream().map(one -> new float[] {detector.strangeness(one)}).toList();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    archive.addJson(PART, detector);
  }
}
