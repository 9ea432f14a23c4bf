package dev.mutarank.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.BadInputException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Opens text as people save it: gzipped or not, in UTF-8, UTF-16 or Windows-1252. */
public final class TextFile {
  private static final int SAMPLE_BYTES = 4 << 20;

  private TextFile() {}

  /** Opens the file past its byte-order mark. Bytes that do not decode fail the read. */
  static BufferedReader open(Path file) throws IOException {
    byte[] sample;
    try (InputStream in = bytes(file)) {
      sample = in.readNBytes(SAMPLE_BYTES);
    }
    Charset charset = charset(file, sample);
    BufferedReader reader =
        new BufferedReader(new InputStreamReader(bytes(file), charset.newDecoder()), 1 << 16);
    reader.mark(1);
    if (reader.read() != 0xFEFF) {
      reader.reset();
    }
    return reader;
  }

  /** The bytes of a file, unzipped if it is gzipped. */
  public static InputStream bytes(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
    try {
      in.mark(2);
      boolean gzipped = in.read() == 0x1f && in.read() == 0x8b;
      in.reset();
      return gzipped ? new GZIPInputStream(in, 1 << 16) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static Charset charset(Path file, byte[] sample) {
    if (sample.length >= 4) {
      if ((sample[0] == (byte) 0xFF && sample[1] == (byte) 0xFE) || isWide(sample, 1)) {
        return StandardCharsets.UTF_16LE;
      }
      if ((sample[0] == (byte) 0xFE && sample[1] == (byte) 0xFF) || isWide(sample, 0)) {
        return StandardCharsets.UTF_16BE;
      }
    }
    if (IntStream.range(0, Math.min(sample.length, 512)).anyMatch(i -> sample[i] == 0)) {
      throw new BadInputException(file + " is not a text file; save it as plain text or CSV");
    }
    CoderResult result =
        UTF_8
            .newDecoder()
            .decode(
                ByteBuffer.wrap(sample),
                CharBuffer.allocate(sample.length),
                sample.length < SAMPLE_BYTES);
    return result.isError() ? Charset.forName("windows-1252") : UTF_8;
  }

  /**
   * Whether the text starts with two Latin letters in UTF-16, whose zero bytes are at {@code at}.
   */
  private static boolean isWide(byte[] sample, int at) {
    return sample[at] == 0 && sample[at + 2] == 0 && sample[1 - at] != 0 && sample[3 - at] != 0;
  }

  /** A whole text, whatever bytes it holds; empty if it has more than {@code limit} of them. */
  public static Optional<String> read(Path file, int limit) throws IOException {
    try (InputStream in = bytes(file)) {
      byte[] bytes = in.readNBytes(limit + 1);
      return bytes.length > limit
          ? Optional.empty()
          : Optional.of(new String(bytes, charset(file, bytes)).replaceFirst("^\\uFEFF", ""));
    }
  }
}
