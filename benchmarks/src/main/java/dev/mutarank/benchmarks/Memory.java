package dev.mutarank.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process's resident bytes, as Linux tells them; 0 on other systems. */
final class Memory {
  static final double MIB = 1 << 20;
  static final double GIB = 1 << 30;

  private Memory() {}

  static long peak(long pid) {
    return read(pid, "VmHWM");
  }

  static long resident(long pid) {
    return read(pid, "VmRSS");
  }

  private static long read(long pid, String field) {
    try {
      Matcher found =
          Pattern.compile(field + ":\\s*(\\d+) kB")
              .matcher(Files.readString(Path.of("/proc", String.valueOf(pid), "status")));
      return found.find() ? 1024 * Long.parseLong(found.group(1)) : 0;
    } catch (IOException e) {
      return 0;
    }
  }
}
