package dev.mutarank.app.internal.console;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Checks an output path before the work that fills it. */
public final class Outputs {
  private Outputs() {}

  /** Fails if {@code out} cannot be written, or is one of the command's own inputs. */
  public static void check(Path out, @Nullable Path... inputs) {
    for (Path input : inputs) {
      try {
        if (input != null
            && Files.exists(out)
            && Files.exists(input)
            && Files.isSameFile(out, input)) {
          throw new BadInputException(
              "--out would overwrite the input " + input + "; name another file");
        }
      } catch (IOException e) {
        throw BadInputException.cannot("read", out, e);
      }
    }
    AtomicFile.checkWritable(out);
  }
}
