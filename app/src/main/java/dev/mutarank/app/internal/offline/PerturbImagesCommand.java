package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Outputs;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.papers.internal.ImageBundle;
import dev.mutarank.papers.internal.ImageChange;
import dev.mutarank.papers.internal.ImageSample;
import dev.mutarank.papers.internal.ImageSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "perturb-images",
    hidden = true,
    description =
        "Write labeled images with transformed or attacked copies of them, to pass to 'evaluate'.")
public final class PerturbImagesCommand extends ConsoleCommand {
  @Mixin private BundleOptions options;

  @Option(
      names = "--labels",
      required = true,
      paramLabel = "FILE",
      description = "The images' true labels, as id,label, or a folder with one folder per class.")
  private Path labels;

  @Option(
      names = "--attack",
      required = true,
      split = ",",
      paramLabel = "NAME",
      description =
          "Any of blur, brightness, shift and rotation, and of fgsm, pgd and carlini-wagner, which aim at the bundle's model.")
  private List<ImageChange> changes;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder to write images.npy and labels.csv into.")
  private Path out;

  @Option(
      names = "--budget",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "How many images to draw, evenly from the classes. Default: 2000.")
  private int budget = ImageSample.USUAL_SIZE;

  @Option(names = "--seed", paramLabel = "N", description = "Default: 0.")
  private long seed;

  @Override
  protected void run(Terminal terminal) {
    checkOutputs();
    try (Bundle bundle = options.open();
        Compute compute = options.device()) {
      ImageSample sample = draw(bundle, ImageBundle.open(options.bundle, compute), terminal);
      ImageSet set = new ImageSet(sample, changes.stream().distinct().toList(), compute);
      set.write(out, seed, terminal);
      terminal.print(
          "Wrote %,d images, of which %,d are clean, to %s, and their labels to %s",
          set.size(), sample.size(), ImageSet.imagesIn(out), ImageSet.labelsIn(out));
    }
  }

  private void checkOutputs() {
    for (Path source : options.sources(labels)) {
      if (Files.isDirectory(source)
          && out.toAbsolutePath().normalize().startsWith(source.toAbsolutePath().normalize())) {
        throw new BadInputException(
            "--out lies in the input folder %s, where its array would count as an image; name another folder"
                .formatted(source));
      }
    }
    Outputs.check(ImageSet.imagesIn(out), options.sources(labels));
    Outputs.check(ImageSet.labelsIn(out), options.sources(labels));
  }

  private ImageSample draw(Bundle bundle, ImageBundle images, Terminal terminal) {
    Map<String, String> truth = options.labels(bundle, labels);
    ImageSample sample = new ImageSample(images, truth, budget, seed);
    BadRows badRows = new BadRows(options.table().skipBadRows, terminal);
    options.forEachInput(
        bundle,
        sample.ids(),
        input -> {
          try {
            sample.add(input);
          } catch (BadInputException e) {
            badRows.accept(new BadInputException(options.inputs + ", " + e.getMessage(), e));
          }
        });
    badRows.sumUp();
    if (sample.size() == 0) {
      throw new BadInputException(
          "%s gives none of the images in %s a class of the model; check its ids and class names"
              .formatted(labels, options.inputs));
    }
    int missing = Math.min(budget, truth.size()) - sample.size();
    if (missing > 0) {
      terminal.warn(
          "left out %s labels of %s that have no image, or are no class of the model"
              .formatted(missing, labels));
    }
    return sample;
  }
}
