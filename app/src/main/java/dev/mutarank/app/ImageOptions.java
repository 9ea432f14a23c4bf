package dev.mutarank.app;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.image.ImageFormat;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.tensor.Compute;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The options that say what an image model's file does not reveal. */
final class ImageOptions {
  enum DetectorName {
    MAHALANOBIS,
    VAE
  }

  @Option(
      names = "--image-size",
      paramLabel = "HxW",
      description =
          "The size that images are brought to. Default: the model's, or the first image's.")
  private String size = "0x0";

  @Option(
      names = "--channels",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "1 for grey or 3 for RGB. Default: the model's, or the first image's.")
  private int channels;

  @Option(
      names = "--crop",
      description = "Cut an image of other proportions to its centre, and do not squeeze it.")
  private boolean crop;

  @Option(
      names = "--white",
      paramLabel = "N",
      description = "The value of a white pixel: 1 (default), or 255 for raw bytes.")
  private float white = 1;

  @Option(
      names = "--mean",
      paramLabel = "M",
      split = ",",
      description = "Taken from each channel. Default: 0.")
  private List<Float> mean = List.of(0f);

  @Option(
      names = "--std",
      paramLabel = "S",
      split = ",",
      description = "Then divides each channel. Default: 1.")
  private List<Float> std = List.of(1f);

  @Option(
      names = "--detector",
      paramLabel = "NAME",
      description = "What finds unfamiliar inputs: mahalanobis (default), or for images vae.")
  DetectorName detector = DetectorName.MAHALANOBIS;

  ImageMedium medium(
      Optional<ModelFile> model, JsonNode first, Compute compute, Progress progress) {
    Matcher sides = Pattern.compile("(\\d{1,5})(?:[x,](\\d{1,5}))?").matcher(size);
    if (!sides.matches()) {
      throw new BadInputException(
          "--image-size is "
              + BadInputException.quote(size)
              + "; write the height and the width, as in 224x224");
    }
    return ImageMedium.of(
        model,
        new ImageFormat.Wishes(
            channels,
            Integer.parseInt(sides.group(1)),
            Integer.parseInt(sides.group(sides.group(2) == null ? 1 : 2)),
            crop,
            white,
            mean,
            std),
        first,
        detector == DetectorName.VAE,
        compute,
        progress);
  }
}
