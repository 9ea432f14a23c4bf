package dev.mutarank.papers.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.deep.DeepParts;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;

/** The parts of a bundle that say how its model reads an image. */
public record ImageBundle(Path file, ImageMedium medium, DeepParts.Settings settings) {
  /** Refuses a bundle of any other kind. */
  public static ImageBundle open(Path file, Compute compute) {
    try (ArchiveReader archive = ArchiveReader.open(file)) {
      if (!ImageMedium.isIn(archive)) {
        throw new BadInputException(
            file + " is not for images; name a bundle that is, or use 'perturb' for a graph");
      }
      return archive.assemble(
          () ->
              new ImageBundle(
                  file, ImageMedium.read(archive, compute), DeepParts.readSettings(archive)));
    }
  }

  /** The image at the model's size. */
  Picture decode(Input input) {
    return medium.decode(settings.naming().content(input));
  }
}
