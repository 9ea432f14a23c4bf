package dev.mutarank.engine.rank.internal;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.novelty.Vectors;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * A sample of a bundle's labeled inputs, which live mutants learn from beside the live labels. It
 * holds no ids. Bundles before format 4 have none.
 */
public record ReferenceVectors(List<float[]> vectors, int[] labels) {
  public static final ReferenceVectors NONE = new ReferenceVectors(List.of(), new int[0]);

  private static final String PART = "vectors.json";
  private static final int MOST_INPUTS = 4_000;
  private static final int MOST_NUMBERS = 500_000;

  public static <T> ReferenceVectors sample(
      Kind<T> kind, List<Trained.Reference> reference, long seed) {
    Function<List<Trained.Reference>, List<float[]>> vectorsOf =
        batch -> kind.vectors(batch.stream().map(label -> kind.decode(label.input())).toList());
    int width =
        reference.isEmpty() ? 0 : Vectors.joined(vectorsOf.apply(reference.subList(0, 1))).length;
    if (width == 0) {
      return NONE;
    }
    List<Trained.Reference> sample =
        Seeds.sample(
            reference, Math.min(MOST_INPUTS, MOST_NUMBERS / width), Seeds.stream(seed, "vectors"));
    return new ReferenceVectors(
        Batches.map(sample, kind.batchSize(), vectorsOf),
        sample.stream().mapToInt(Trained.Reference::label).toArray());
  }

  public static ReferenceVectors read(ArchiveReader archive) {
    return archive.has(PART) ? archive.readJson(PART, ReferenceVectors.class) : NONE;
  }

  public void write(ArchiveWriter archive) throws IOException {
    archive.addJson(PART, this);
  }
}
