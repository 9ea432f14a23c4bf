package dev.mutarank.schemas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Optional;

/**
 * A JSON object of the usual sort: ASCII without escapes, and with no nesting, repeated name or
 * number that a parser would spell otherwise. One pass over it gives what parsing it and writing it
 * again would. Anything else, sound or not, is left to the parser.
 */
final class FlatObject {
  private static final int LONGEST_NAME = 1_000;
  private static final int LONGEST_NUMBER = 40;
  private static final int MOST_FIELDS = 200;

  /** With as many zeros after the point, a fraction is written with an exponent. */
  private static final int ZEROS_FOR_EXPONENT = 6;

  private final byte[] json;
  private final byte[] compact;
  private int[] nameHashes = new int[16];
  private int fields;
  private int at;
  private int written;
  private String id = "";

  private FlatObject(byte[] json) {
    this.json = json;
    compact = new byte[json.length];
  }

  static Optional<FlatObject> of(byte[] json) {
    FlatObject object = new FlatObject(json);
    return object.read() ? Optional.of(object) : Optional.empty();
  }

  /** The field "id" as text; empty where it is absent or null. */
  String id() {
    return id;
  }

  /** The other fields, as an object without spaces. */
  String data() {
    return new String(compact, 0, written, ISO_8859_1);
  }

  private boolean read() {
    if (!takes('{')) {
      return false;
    }
    compact[written++] = '{';
    do {
      if (!readField()) {
        return false;
      }
    } while (takes(','));
    if (!takes('}')) {
      return false;
    }
    compact[written++] = '}';
    return at == json.length;
  }

  private boolean readField() {
    int name = at;
    if (!passesText() || at - name > LONGEST_NAME || !isNewName(name)) {
      return false;
    }
    int nameEnd = at;
    if (!takes(':')) {
      return false;
    }
    int value = at;
    if (!passesValue()) {
      return false;
    }
    if (nameEnd - name == 4 && json[name + 1] == 'i' && json[name + 2] == 'd') {
      int quote = json[value] == '"' ? 1 : 0;
      id =
          json[value] == 'n'
              ? ""
              : new String(json, value + quote, at - value - 2 * quote, ISO_8859_1);
    } else {
      if (written > 1) {
        compact[written++] = ',';
      }
      copy(name, nameEnd);
      compact[written++] = ':';
      copy(value, at);
    }
    return true;
  }

  /** False also for the rare name that only shares its hash with an earlier one. */
  private boolean isNewName(int from) {
    int hash = 0;
    for (int i = from; i < at; i++) {
      hash = 31 * hash + json[i];
    }
    for (int i = 0; i < fields; i++) {
      if (nameHashes[i] == hash) {
        return false;
      }
    }
    if (fields == nameHashes.length) {
      nameHashes = Arrays.copyOf(nameHashes, 2 * fields);
    }
    nameHashes[fields++] = hash;
    return fields <= MOST_FIELDS;
  }

  private boolean passesValue() {
    return switch (next()) {
      case '"' -> passesText();
      case 't' -> passes("true");
      case 'f' -> passes("false");
      case 'n' -> passes("null");
      default -> passesNumber();
    };
  }

  private boolean passesText() {
    if (!passes('"')) {
      return false;
    }
    int end = at;
    while (end < json.length && json[end] >= ' ' && json[end] != '"' && json[end] != '\\') {
      end++;
    }
    at = end;
    return passes('"');
  }

  private boolean passesNumber() {
    int start = at;
    boolean negative = passes('-');
    boolean belowOne = passes('0');
    if (!belowOne && passDigitsUpTo('9') == 0) {
      return false;
    }
    boolean hasPoint = passes('.');
    int zeros = hasPoint ? passDigitsUpTo('0') : 0;
    int others = hasPoint ? passDigitsUpTo('9') : 0;
    boolean respelled = belowOne && (zeros >= ZEROS_FOR_EXPONENT || (negative && others == 0));
    return (!hasPoint || zeros + others > 0) && !respelled && at - start <= LONGEST_NUMBER;
  }

  private int passDigitsUpTo(char highest) {
    int start = at;
    while (next() >= '0' && next() <= highest) {
      at++;
    }
    return at - start;
  }

  /** Passes the mark, and any space around it. */
  private boolean takes(char mark) {
    passSpace();
    boolean found = passes(mark);
    passSpace();
    return found;
  }

  private void passSpace() {
    while (next() == ' ' || next() == '\n' || next() == '\r' || next() == '\t') {
      at++;
    }
  }

  private boolean passes(String word) {
    return word.chars().allMatch(letter -> passes((char) letter));
  }

  private boolean passes(char wanted) {
    boolean found = next() == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private int next() {
    return at < json.length ? json[at] : -1;
  }

  private void copy(int from, int to) {
    System.arraycopy(json, from, compact, written, to - from);
    written += to - from;
  }
}
