package dev.mutarank.app.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlaceTest {
  @Test
  void aWipedFolderGetsItsNameBackAndNoOtherDoes(@TempDir Path folder) throws IOException {
    assumeTrue(
        Files.exists(Path.of("/proc/sys/kernel/hostname")), "the host's name is read on Linux");
    String first = instance(folder.resolve("a"), 8080);
    Files.delete(folder.resolve("a/instance"));
    assertThat(instance(folder.resolve("a"), 8080)).isEqualTo(first);
    assertThat(instance(folder.resolve("a"), 8081)).as("a stored name wins").isEqualTo(first);
    assertThat(List.of(instance(folder.resolve("b"), 8080), Place.name(folder.resolve("a"), 8081)))
        .doesNotContain(first);
  }

  private static String instance(Path folder, int port) throws IOException {
    try (StateFolder state = StateFolder.open(folder, port)) {
      return state.instance();
    }
  }
}
