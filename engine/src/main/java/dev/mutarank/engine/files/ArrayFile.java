package dev.mutarank.engine.files;

import dev.mutarank.engine.BadInputException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A NumPy or IDX file, gzipped or not, whose first axis counts inputs. */
public final class ArrayFile {
  private static final int LARGEST_FORTRAN = 1 << 30;

  private final Path path;
  private final ArrayHeader header;

  private ArrayFile(Path path, ArrayHeader header) {
    this.path = path;
    this.header = header;
  }

  /** Empty if the file is something else, or cannot be read. */
  public static Optional<ArrayFile> find(Path path) {
    if (String.valueOf(path.getFileName()).endsWith(".npz")) {
      throw new BadInputException(
          path + " may hold several arrays; unzip it, and name one of its .npy files");
    }
    try (InputStream in = new BufferedInputStream(TextFile.bytes(path))) {
      in.mark(8);
      byte[] start = in.readNBytes(8);
      in.reset();
      return ArrayHeader.isNumpy(start) || ArrayHeader.isIdx(start)
          ? Optional.of(new ArrayFile(path, ArrayHeader.read(in, path.toString())).checked())
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public Path path() {
    return path;
  }

  public int count() {
    return header.shape()[0];
  }

  /** The shape of one entry. */
  public int[] entryShape() {
    return header.item().shape();
  }

  /** Hands over each entry as a NumPy file of its own, with its number. */
  public void forEach(ObjIntConsumer<byte[]> action) {
    ArrayHeader item = header.item();
    try (DataInputStream in = new DataInputStream(TextFile.bytes(path))) {
      ArrayHeader.read(in, path.toString());
      byte[] whole = header.fortran() ? in.readNBytes((int) header.bytes()) : new byte[0];
      if (header.fortran() && whole.length < header.bytes()) {
        throw new EOFException();
      }
      byte[] numbers = new byte[(int) item.bytes()];
      for (int index = 0; index < count(); index++) {
        if (header.fortran()) {
          for (int at = 0; at < numbers.length; at += header.width()) {
            System.arraycopy(
                whole, at * count() + index * header.width(), numbers, at, header.width());
          }
        } else {
          in.readFully(numbers);
        }
        action.accept(item.with(numbers), index);
      }
    } catch (IOException e) {
      throw BadInputException.cannot("read", path, e);
    }
  }

  /** As below, where each entry is one number for the {@code reading}. */
  Map<String, String> labels(UnaryOperator<String> reading) {
    Map<String, String> labels = new LinkedHashMap<>();
    forEach(
        (entry, index) -> {
          float[] values = NumberArray.of(entry).values().data();
          try {
            if (values.length != 1) {
              throw new BadInputException(
                  "it has " + values.length + " numbers; give the labels as a table of id,label");
            }
            if (!Float.isNaN(values[0])) {
              labels.put(String.valueOf(index), reading.apply(Float.toString(values[0])));
            }
          } catch (BadInputException e) {
            throw new BadInputException(path + ", entry " + index + ": " + e.getMessage(), e);
          }
        });
    return labels;
  }

  /** Its entries as labels by number: each is a class, or a row with a one at its class. */
  Map<String, String> labels() {
    if (header.shape().length > 2) {
      throw new BadInputException(
          path
              + " has more than one number per entry, so it holds no labels; name the file of labels");
    }
    Map<String, String> labels = new LinkedHashMap<>();
    forEach(
        (entry, index) -> {
          float[] values = NumberArray.of(entry).values().data();
          double label =
              values.length == 1
                  ? values[0]
                  : IntStream.range(0, values.length)
                      .reduce(0, (best, c) -> values[c] > values[best] ? c : best);
          labels.put(String.valueOf(index), Numbers.wholeForm(String.valueOf(label)));
        });
    return labels;
  }

  private ArrayFile checked() {
    if (header.shape().length == 0 || header.item().bytes() > NumberArray.LARGEST) {
      throw new BadInputException(
          "%s has the shape %s; its first axis must count inputs of at most 64 MiB each"
              .formatted(path, Arrays.toString(header.shape())));
    }
    if (header.fortran() && header.bytes() > LARGEST_FORTRAN) {
      throw new BadInputException(
          path + " is over 1 GiB and in Fortran order; save numpy.ascontiguousarray of it");
    }
    return this;
  }
}
