package dev.mutarank.engine.kind;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.TableFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Compares our run of a model with the user's own. A few rows may differ, where neighbours or
 * splits tie.
 */
public final class Agreement {
  private static final double TOLERANCE = 1e-3;
  private static final double MOST_DIFFERENT = 0.002;

  private final Path file;
  private final Map<String, Prediction> expected;
  private final Progress progress;
  private final List<String> different = new ArrayList<>();
  private int compared;

  public Agreement(Path file, TableFiles files, List<String> classes, Progress progress) {
    this.file = file;
    this.progress = progress;
    expected =
        PredictionFile.open(file, files)
            .read(
                classes,
                fault -> {
                  throw fault;
                },
                progress);
  }

  public boolean expects(String id) {
    return expected.containsKey(id);
  }

  public void compare(String id, float[] ours) {
    Prediction theirs = expected.get(id);
    if (theirs != null) {
      compared++;
      if (!IntStream.range(0, ours.length)
          .allMatch(c -> Math.abs(ours[c] - theirs.probabilities()[c]) <= TOLERANCE)) {
        different.add(id);
      }
    }
  }

  /** Says how it went, or throws if nothing was compared or too much differs. */
  public void conclude() {
    if (compared == 0) {
      throw new BadInputException(
          file
              + " names none of these rows; give probabilities for some of them, or pass it to 'rank --check' with its own rows");
    }
    if (different.size() > MOST_DIFFERENT * compared) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "our probabilities differ from %s on %,d of %,d inputs, such as %s; check --classes, and how inputs are encoded or scaled",
              file,
              different.size(),
              compared,
              BadInputException.quote(different.get(0))));
    }
    progress.note(
        String.format(
            Locale.ROOT,
            "Check passed: %,d of %,d inputs match %s",
            compared - different.size(),
            compared,
            file));
  }
}
