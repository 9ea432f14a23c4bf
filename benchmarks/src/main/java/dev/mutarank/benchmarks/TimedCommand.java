package dev.mutarank.benchmarks;

import dev.mutarank.engine.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A command run through the launcher, as a user would run it.
 *
 * @param peakBytes the most resident memory, where the system tells it; otherwise 0
 */
record TimedCommand(double seconds, long peakBytes) {

  /** The JVM sizes itself as on a machine with 2 cores and 4 GiB. */
  private static final String SMALL_MACHINE = "-XX:ActiveProcessorCount=2 -XX:MaxRAM=4g";

  static TimedCommand run(Arguments arguments) throws IOException, InterruptedException {
    return runWith("", arguments);
  }

  static TimedCommand runWith(String jvmOptions, Arguments arguments)
      throws IOException, InterruptedException {
    return runIn(Places.ROOT, jvmOptions, arguments);
  }

  static TimedCommand runIn(Path checkout, String jvmOptions, Arguments arguments)
      throws IOException, InterruptedException {
    return runProgram(jvmOptions, arguments.commandIn(checkout));
  }

  static TimedCommand runProgram(String jvmOptions, List<String> command)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    builder
        .environment()
        .putAll(Map.of("JAVA_OPTS", SMALL_MACHINE + " " + jvmOptions, "OMP_NUM_THREADS", "2"));
    long start = System.nanoTime();
    Process process = builder.start();
    long peak = 0;
    while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, Memory.peak(process.pid()));
    }
    if (process.exitValue() != 0) {
      throw new BadInputException(
          String.join(" ", command) + " failed with exit code " + process.exitValue());
    }
    return new TimedCommand((System.nanoTime() - start) / 1e9, peak);
  }
}
