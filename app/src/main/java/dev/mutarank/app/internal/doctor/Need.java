package dev.mutarank.app.internal.doctor;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;

/**
 * Something that mutarank needs of a machine.
 *
 * @param use what does not work without it
 * @param probe uses it, and says what it found
 * @param next what is worth trying only once this is met
 */
record Need(
    String name,
    String use,
    boolean optional,
    String fix,
    Callable<String> probe,
    List<Need> next) {
  Need(String name, String use, boolean optional, String fix, Callable<String> probe) {
    this(name, use, optional, fix, probe, List.of());
  }

  /** {@code detail} is what the probe found, or why it failed. */
  record Finding(boolean met, String detail) {}

  Finding examine() {
    try {
      return new Finding(true, probe.call());
    } catch (Exception | LinkageError | AssertionError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      // The loader starts with the path of the library that it unpacked, which is gone again.
      return new Finding(
          false,
          Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
              .replaceFirst("^/\\S+\\.so[.\\d]*: ", ""));
    }
  }
}
