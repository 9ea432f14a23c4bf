package dev.mutarank.benchmarks;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.papers.internal.ImageBundle;
import dev.mutarank.papers.internal.ImageChange;
import dev.mutarank.papers.internal.ImageSample;
import dev.mutarank.papers.internal.ImageSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fashion-MNIST's test images, and the two sets that {@code perturb-images} makes of them. */
final class ImageSets {
  private ImageSets() {}

  /** An array of images, and their labels by number. */
  record TestSet(Path images, Map<String, String> truth) {
    DeepTrial.Scored scoredBy(DeepTrial trial, Compute compute) {
      return trial.score(images, Optional.empty(), truth, compute);
    }
  }

  /** The clean, the transformed and the attacked set. The attacks aim at the bundle's model. */
  static List<TestSet> of(Fashion fashion, Path bundle, Scratch scratch, Compute compute) {
    TestSet clean = new TestSet(fashion.test(), fashion.truth());
    ImageSample sample =
        new ImageSample(
            ImageBundle.open(bundle, compute), clean.truth(), ImageSample.USUAL_SIZE, 0);
    try (Bundle opened = Bundle.open(bundle)) {
      opened.forEachInput(
          new Selection(
              Optional.of(clean.images()), GraphFiles.AS_THEY_ARE, sample.ids()::contains),
          sample::add);
    }
    return List.of(
        clean,
        write(new ImageSet(sample, ImageChange.TRANSFORMS, compute), scratch.path("transformed")),
        write(new ImageSet(sample, ImageChange.ATTACKS, compute), scratch.path("attacked")));
  }

  private static TestSet write(ImageSet set, Path folder) {
    set.write(folder, 0, Progress.SILENT);
    return new TestSet(ImageSet.imagesIn(folder), LabelFile.read(ImageSet.labelsIn(folder)).byId());
  }
}
