package dev.mutarank.engine.picture;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifDirectoryBase;
import com.drew.metadata.exif.ExifIFD0Directory;
import dev.mutarank.engine.BadInputException;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Reads image files as cameras write them, and writes them. */
public final class PictureCodec {
  private static final long MOST_PIXELS = 64_000_000;

  /** A longer side is read with rows and columns left out. */
  private static final int LONGEST_READ = 4_096;

  private static final Pattern DAMAGE = Pattern.compile("(?i)truncated|premature|bad huffman");

  private PictureCodec() {}

  /**
   * The upright picture, in grey or in colour.
   *
   * @throws BadInputException if the file is no image, is damaged or has too many pixels
   */
  public static Picture decode(byte[] file) {
    try (ImageInputStream in = new MemoryCacheImageInputStream(new ByteArrayInputStream(file))) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext()) {
        throw new BadInputException(
            "the file is no image that can be read; save it as PNG or JPEG");
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(in);
        return Geometry.upright(pixels(read(reader)), orientation(file));
      } finally {
        reader.dispose();
      }
    } catch (BadInputException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      // Decoders meet damage with every sort of exception.
      throw new BadInputException("the image is cut short or damaged; copy it again", e);
    }
  }

  /** {@code format} is "png" or "jpeg". */
  public static byte[] encode(Picture picture, String format) {
    BufferedImage image =
        new BufferedImage(
            picture.width(),
            picture.height(),
            picture.channels() == 1 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_INT_RGB);
    int[] samples = new int[picture.area()];
    for (int channel = 0; channel < picture.channels(); channel++) {
      int start = channel * samples.length;
      Arrays.setAll(
          samples, i -> Math.max(0, Math.min(255, Math.round(255 * picture.pixels()[start + i]))));
      image.getRaster().setSamples(0, 0, picture.width(), picture.height(), channel, samples);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      ImageIO.write(image, format, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /**
   * The size is checked before any pixel is unpacked. The JPEG reader only warns of a missing end.
   */
  private static BufferedImage read(ImageReader reader) throws IOException {
    int width = reader.getWidth(0);
    int height = reader.getHeight(0);
    if ((long) width * height > MOST_PIXELS || Math.max(width, height) > Character.MAX_VALUE) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "the image has %,d by %,d pixels, and the limit is 64 million, with 65,535 a side; shrink it",
              width,
              height));
    }
    List<String> warnings = new ArrayList<>();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    ImageReadParam settings = reader.getDefaultReadParam();
    int step = (Math.max(width, height) + LONGEST_READ - 1) / LONGEST_READ;
    settings.setSourceSubsampling(step, step, 0, 0);
    BufferedImage image = reader.read(0, settings);
    if (warnings.stream().anyMatch(DAMAGE.asPredicate())) {
      throw new EOFException(warnings.toString());
    }
    return image;
  }

  /** Samples are taken as stored where they can be: Java's own conversion would brighten greys. */
  private static Picture pixels(BufferedImage image) {
    ColorModel colours = image.getColorModel();
    if (colours.getComponentSize(0) > Short.SIZE) {
      throw new BadInputException(
          "the image has more than 16 bits a channel; save it as PNG, or as a NumPy array");
    }
    int width = image.getWidth();
    int height = image.getHeight();
    boolean stored = colours instanceof ComponentColorModel && colours.getNumColorComponents() != 4;
    int channels = stored ? colours.getNumComponents() : 4;
    float[] pixels = new float[channels * width * height];
    int[] row = new int[width];
    for (int channel = 0; channel < channels; channel++) {
      int highest = stored ? (1 << colours.getComponentSize(channel)) - 1 : 255;
      int shift = stored ? 0 : channel == 3 ? 24 : 16 - 8 * channel;
      for (int y = 0; y < height; y++) {
        int[] samples =
            stored
                ? image.getRaster().getSamples(0, y, width, 1, channel, row)
                : image.getRGB(0, y, width, 1, row, 0, width);
        for (int x = 0; x < width; x++) {
          pixels[(channel * height + y) * width + x] =
              (float) ((samples[x] >> shift) & highest) / highest;
        }
      }
    }
    return new Picture(channels, height, width, pixels).opaque();
  }

  private static int orientation(byte[] file) {
    try {
      return Optional.ofNullable(
              ImageMetadataReader.readMetadata(new ByteArrayInputStream(file))
                  .getFirstDirectoryOfType(ExifIFD0Directory.class))
          .map(exif -> exif.getInteger(ExifDirectoryBase.TAG_ORIENTATION))
          .orElse(1);
    } catch (ImageProcessingException | IOException e) {
      return 1;
    }
  }
}
