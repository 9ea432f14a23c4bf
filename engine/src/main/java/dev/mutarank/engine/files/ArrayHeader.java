package dev.mutarank.engine.files;

import static dev.mutarank.engine.BadInputException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.BadInputException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The start of a NumPy or IDX array.
 *
 * @param type NumPy's name for its numbers, such as "&lt;f4"
 * @param fortran whether the first axis varies fastest
 */
record ArrayHeader(String type, int[] shape, boolean fortran) {
  private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
  private static final int LONGEST = 10_000;
  private static final int MOST_AXES = 4;
  private static final int ALIGNMENT = 64;
  private static final Map<Integer, String> IDX_TYPES =
      Map.of(8, "|u1", 9, "|i1", 11, ">i2", 12, ">i4", 13, ">f4", 14, ">f8");
  private static final Pattern FIELDS =
      Pattern.compile(
          "\\{'descr': *'([^']*)', *'fortran_order': *(True|False), *'shape': *\\(([\\d, L]*)\\),? *}\\s*");

  static boolean isNumpy(byte[] start) {
    return start.length >= MAGIC.length
        && Arrays.equals(start, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
  }

  static boolean isIdx(byte[] start) {
    return start.length >= 4
        && start[0] == 0
        && start[1] == 0
        && IDX_TYPES.containsKey((int) start[2])
        && start[3] >= 1
        && start[3] <= MOST_AXES;
  }

  /** Reads up to the first number; {@code what} names the array in errors. */
  static ArrayHeader read(InputStream stream, String what) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    byte[] start = in.readNBytes(4);
    if (isIdx(start)) {
      int[] shape = new int[start[3]];
      for (int axis = 0; axis < shape.length; axis++) {
        shape[axis] = in.readInt();
      }
      return new ArrayHeader(requireNonNull(IDX_TYPES.get((int) start[2])), shape, false)
          .checked(what);
    }
    in.skipNBytes(2);
    int version = in.readShort() >> 8;
    int length =
        version == 1
            ? Short.reverseBytes(in.readShort()) & 0xFFFF
            : Integer.reverseBytes(in.readInt());
    Matcher fields =
        FIELDS.matcher(new String(in.readNBytes(Math.max(0, Math.min(LONGEST, length))), UTF_8));
    if (!fields.matches()) {
      throw new BadInputException(
          what + " is cut short, or is no plain NumPy array; save it again with numpy.save");
    }
    int[] shape =
        Pattern.compile("\\d+")
            .matcher(fields.group(3))
            .results()
            .mapToInt(size -> size.group().length() > 9 ? -1 : Integer.parseInt(size.group()))
            .toArray();
    return new ArrayHeader(fields.group(1), shape, fields.group(2).equals("True")).checked(what);
  }

  /** The bytes of one number. */
  int width() {
    return type.charAt(2) - '0';
  }

  /** The header of one entry of the first axis. */
  ArrayHeader item() {
    return new ArrayHeader(type, Arrays.copyOfRange(shape, 1, shape.length), fortran);
  }

  /** As a double, so that a lying header cannot overflow it. */
  double bytes() {
    return Arrays.stream(shape).asDoubleStream().reduce(width(), (a, b) -> a * b);
  }

  /** A NumPy file of this header and these numbers. */
  byte[] with(byte[] numbers) {
    String fields =
        "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }"
            .formatted(
                type,
                fortran ? "True" : "False",
                Arrays.stream(shape).mapToObj(size -> size + ",").collect(Collectors.joining()));
    int prefix = MAGIC.length + 4;
    byte[] text =
        (fields + " ".repeat(Math.floorMod(-prefix - fields.length() - 1, ALIGNMENT)) + "\n")
            .getBytes(UTF_8);
    return ByteBuffer.allocate(prefix + text.length + numbers.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC)
        .putShort((short) 1)
        .putShort((short) text.length)
        .put(text)
        .put(numbers)
        .array();
  }

  private ArrayHeader checked(String what) {
    if (!type.matches("[<>|](b1|[iu][1248]|f[248])")) {
      throw new BadInputException(
          "%s holds %s, not plain numbers; convert it with astype(\"float32\"), and give labels that are words as a CSV file"
              .formatted(
                  what,
                  type.equals("|O") ? "pickled objects, which are never opened" : quote(type)));
    }
    if (shape.length > MOST_AXES || Arrays.stream(shape).anyMatch(size -> size <= 0)) {
      throw new BadInputException(
          "%s has the shape %s; give it 1 to %d axes, none of them empty"
              .formatted(what, Arrays.toString(shape), MOST_AXES));
    }
    return this;
  }
}
