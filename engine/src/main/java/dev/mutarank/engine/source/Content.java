package dev.mutarank.engine.source;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.TextFile;
import dev.mutarank.engine.picture.Geometry;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.picture.PictureCodec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What a file of a folder holds. Its lower-case name is the field of an input's data. */
public enum Content {
  IMAGE("png|jpe?g|jfif|bmp|gif|tiff?"),
  TEXT("txt|text|md|eml|html?"),
  /** An image or a sequence, as a NumPy file. */
  ARRAY("npy");

  /** The most UTF-8 bytes of one text, which leaves room in a record. */
  public static final int LONGEST_TEXT = 800_000;

  private static final int LARGEST_FILE = 64 << 20;

  /** In base64, an image of this size still fits a record. */
  private static final int LARGEST_IMAGE = 600_000;

  private static final int SHRUNK_SIDE = 1_024;

  private final String extensions;

  Content(String extensions) {
    this.extensions = extensions;
  }

  public String field() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static BadInputException textTooLong() {
    return new BadInputException(
        "the text is longer than 800,000 bytes, which is the limit; shorten or split it");
  }

  Predicate<String> names() {
    return Pattern.compile("(?is).*\\.(" + extensions + ")(\\.gz)?").asMatchPredicate();
  }

  /** The file as an input's data. */
  String data(Path file) {
    try {
      return this == TEXT
          ? json(text(file))
          : data(this == IMAGE ? shrunk(bytes(file)) : bytes(file));
    } catch (CharacterCodingException e) {
      throw new BadInputException("the text is damaged; save it as UTF-8", e);
    } catch (IOException e) {
      throw BadInputException.cannot("read", file, e);
    }
  }

  String data(byte[] bytes) {
    return json(Base64.getEncoder().encodeToString(bytes));
  }

  private String json(String value) {
    return JsonNodeFactory.instance.objectNode().put(field(), value).toString();
  }

  private static String text(Path file) throws IOException {
    return TextFile.read(file, LONGEST_TEXT).orElseThrow(Content::textTooLong);
  }

  private static byte[] bytes(Path file) throws IOException {
    try (InputStream in = TextFile.bytes(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
      if (bytes.length > LARGEST_FILE) {
        throw new BadInputException(
            "the file is larger than 64 MiB, which is the limit; shrink it");
      }
      return bytes;
    }
  }

  /** Files and streams shrink a photograph alike, so that both give it the same score. */
  private static byte[] shrunk(byte[] image) {
    if (image.length <= LARGEST_IMAGE) {
      return image;
    }
    Picture picture = Geometry.within(PictureCodec.decode(image), SHRUNK_SIDE);
    byte[] smaller = PictureCodec.encode(picture, "png");
    while (smaller.length > LARGEST_IMAGE) {
      picture = Geometry.within(picture, Math.max(picture.height(), picture.width()) * 4 / 5);
      smaller = PictureCodec.encode(picture, "png");
    }
    return smaller;
  }
}
