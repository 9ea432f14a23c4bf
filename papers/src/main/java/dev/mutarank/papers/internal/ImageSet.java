package dev.mutarank.papers.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.image.Transform;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.papers.ImageAttack;
import dev.mutarank.papers.internal.ImageSample.Image;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One of the uncertainty thesis's generated test sets: clean images, and then each of them once
 * under every change. Changes are never chained, and a changed image keeps its label.
 */
public final class ImageSet {
  /** A pass with gradients keeps every layer's output, so a batch has about this many numbers. */
  private static final int BATCH_VALUES = 200_000;

  private final List<Image> clean;
  private final List<List<Image>> batches;
  private final List<ImageChange> changes;
  private final List<String> classes;
  private final Optional<AttackedModel> model;

  /** The sample has at least one image. Whatever rules out an attack is reported here. */
  public ImageSet(ImageSample sample, List<ImageChange> changes, Compute compute) {
    this.changes = changes;
    clean = sample.images();
    batches = Batches.of(clean, Math.max(1, BATCH_VALUES / clean.get(0).picture().pixels().length));
    classes = sample.bundle().settings().classes();
    if (changes.stream().anyMatch(ImageChange.ATTACKS::contains)) {
      clean.forEach(ImageSet::requireUnitRange);
      model = Optional.of(AttackedModel.of(sample.bundle(), pictures(batches.get(0)), compute));
    } else {
      model = Optional.empty();
    }
  }

  /** The array holds floats, since rounding to 8 bits would undo the smallest attacks. */
  public static Path imagesIn(Path folder) {
    return folder.resolve("images.npy");
  }

  public static Path labelsIn(Path folder) {
    return folder.resolve("labels.csv");
  }

  public int size() {
    return clean.size() * (1 + changes.size());
  }

  /** Writes both files. The seed draws the strength of each transformation. */
  public void write(Path folder, long seed, Progress progress) {
    SplittableRandom random = Seeds.stream(seed, "transformed");
    AtomicFile.write(
        imagesIn(folder),
        out -> {
          PictureArray array = PictureArray.start(out, size(), clean.get(0).picture());
          array.add(pictures(clean));
          for (ImageChange change : changes) {
            for (int i = 0; i < batches.size(); i++) {
              array.add(apply(change, batches.get(i), random));
              progress.advance("Applying " + change.word(), i + 1, batches.size());
            }
          }
        });
    CsvOutput.write(
        labelsIn(folder),
        List.of("id", "label", "source", "change"),
        IntStream.range(0, size()).mapToObj(this::line));
  }

  private List<String> line(int place) {
    Image source = clean.get(place % clean.size());
    String change = place < clean.size() ? "none" : changes.get(place / clean.size() - 1).word();
    return List.of(String.valueOf(place), source.label(), source.id(), change);
  }

  private List<Picture> apply(ImageChange change, List<Image> batch, SplittableRandom random) {
    if (ImageChange.ATTACKS.contains(change)) {
      Tensor truth = Tensor.stack(batch.stream().map(this::oneHot).toList(), classes.size());
      return model.orElseThrow().attack(ImageAttack.valueOf(change.name()), pictures(batch), truth);
    }
    Transform transform = Transform.valueOf(change.name());
    return batch.stream()
        .map(
            one ->
                transform.apply(one.picture(), random.nextDouble(-1, 1), random.nextDouble(-1, 1)))
        .toList();
  }

  private float[] oneHot(Image image) {
    float[] truth = new float[classes.size()];
    truth[classes.indexOf(image.label())] = 1;
    return truth;
  }

  private static List<Picture> pictures(List<Image> images) {
    return images.stream().map(Image::picture).toList();
  }

  /** Resizing may overshoot by a rounding error, which an attack's own bounds absorb. */
  private static void requireUnitRange(Image image) {
    DoubleSummaryStatistics range = image.picture().range();
    if (range.getMin() < 0 || range.getMax() > 1 + 1e-6) {
      throw new BadInputException(
          "image %s has pixels outside 0 to 1, where the attacks work; give plain images, and let the bundle's --mean and --std scale them"
              .formatted(BadInputException.quote(image.id())));
    }
  }
}
