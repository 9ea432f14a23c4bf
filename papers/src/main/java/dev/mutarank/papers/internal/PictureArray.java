package dev.mutarank.papers.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mutarank.engine.picture.Picture;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Writes pictures of one size as a NumPy array of floats, with channels first. */
record PictureArray(OutputStream out) {
  /** NumPy's magic word, the version 1.0, and the length of the text that follows. */
  private static final String PREFIX = "\u0093NUMPY\1\0\166\0";

  private static final int TEXT_LENGTH = 118;

  /** Writes the header for {@code count} pictures of the size of {@code one}. */
  static PictureArray start(OutputStream out, int count, Picture one) throws IOException {
    String fields =
        "{'descr': '<f4', 'fortran_order': False, 'shape': (%s, %s, %s, %s), }"
            .formatted(count, one.channels(), one.height(), one.width());
    out.write(
        (PREFIX + fields + " ".repeat(TEXT_LENGTH - fields.length() - 1) + "\n")
            .getBytes(ISO_8859_1));
    return new PictureArray(out);
  }

  void add(List<Picture> pictures) throws IOException {
    for (Picture picture : pictures) {
      byte[] bytes = new byte[Float.BYTES * picture.pixels().length];
      ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(picture.pixels());
      out.write(bytes);
    }
  }
}
