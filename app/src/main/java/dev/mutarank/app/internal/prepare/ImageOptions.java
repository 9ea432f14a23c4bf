package dev.mutarank.app.internal.prepare;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.image.ImageFormat;
import dev.mutarank.engine.image.internal.ImageProvider;
import java.util.List;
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

  ImageProvider.Options forProvider() {
    return new ImageProvider.Options(this::format, detector == DetectorName.VAE);
  }

  private ImageFormat.Wishes format() {
    Matcher sides = Pattern.compile("(\\d{1,5})(?:[x,](\\d{1,5}))?").matcher(size);
    if (!sides.matches()) {
      throw new BadInputException(
          "--image-size is "
              + BadInputException.quote(size)
              + "; write the height and the width, as in 224x224");
    }
    int height = Integer.parseInt(sides.group(1));
    int width = sides.group(2) == null ? height : Integer.parseInt(sides.group(2));
    return new ImageFormat.Wishes(channels, height, width, crop, white, mean, std);
  }
}
