package dev.mutarank.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs {@code prepare} onto a tiny file system that only it can see, which holds an earlier bundle.
 */
final class FullDisk {
  private static final String SCRIPT =
      """
      disk=$1; shift
      mount -t tmpfs -o size=16k tmpfs "$disk" || exit
      echo earlier >"$disk/model.bundle"
      "$@" --out "$disk/model.bundle"
      echo "code $?, files $(ls -A "$disk"), content $(cat "$disk/model.bundle")"
      """;

  private FullDisk() {}

  /** Returns the broken promises. */
  static List<String> violations(Scratch scratch, boolean maySkip)
      throws IOException, InterruptedException {
    Path disk = Files.createDirectory(scratch.path("disk"));
    List<String> command = new ArrayList<>();
    command.addAll(List.of("sh", "-c", "unshare --map-root-user --mount \"$@\"", "-"));
    command.addAll(List.of("sh", "-c", SCRIPT, "-", disk.toString()));
    command.addAll(Workload.prepareSample().command());
    String said = Child.output(command.toArray(String[]::new));
    if (maySkip && !said.contains(", files ")) {
      System.out.println(
          "Skipped the full disk, which needs Linux's user namespaces: " + said.strip());
      return List.of();
    }
    boolean clean =
        said.contains("model.bundle: the disk is full")
            && !said.contains("\tat ")
            && said.contains("code 2, files model.bundle, content earlier");
    System.out.println(
        "A full disk during prepare: "
            + said.lines().filter(line -> line.startsWith("error")).findFirst().orElse(""));
    return clean ? List.of() : List.of("a full disk gave: " + said);
  }
}
