package dev.mutarank.streams.topology;

import java.util.Locale;

/** Why a record went to the dead letters. */
enum DeadLetterCause {
  /** It could not be read as an input, label or verdict. */
  MALFORMED,
  /** A worker found that the input can never be scored. */
  REFUSED,
  /** Workers failed on it on every try. */
  FAILED,
  /** No verdict came on any try. */
  TIMED_OUT;

  String tag() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
