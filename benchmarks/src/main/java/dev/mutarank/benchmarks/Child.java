package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that a benchmark starts, disturbs and watches. All of its output goes to one log. */
final class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final ProcessBuilder builder;
  private final Path log;
  private Process process;
  private long logStart;

  Child(List<String> command, String jvmOptions, Path log) throws IOException {
    this.log = log;
    builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().put("JAVA_OPTS", jvmOptions);
    process = builder.start();
  }

  /** A command of the launcher, as a user would run it. */
  static Child mutarank(String jvmOptions, Path log, Arguments arguments) throws IOException {
    return new Child(arguments.command(), jvmOptions, log);
  }

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Runs a short command, and returns what it printed. */
  static String output(String... command) throws IOException, InterruptedException {
    Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String printed = new String(tool.getInputStream().readAllBytes(), UTF_8);
    tool.waitFor();
    return printed;
  }

  /** Waits for a line since its last start, and returns the pattern's match. */
  MatchResult await(String pattern) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      byte[] all = Files.readAllBytes(log);
      Matcher found =
          Pattern.compile(pattern)
              .matcher(new String(all, (int) logStart, all.length - (int) logStart, UTF_8));
      if (found.find()) {
        return found;
      }
      checkAlive();
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException(log + " never said " + pattern);
      }
      Thread.sleep(100);
    }
  }

  void checkAlive() throws IOException {
    if (!process.isAlive()) {
      throw new IllegalStateException(
          log.getFileName()
              + " ended with code "
              + process.exitValue()
              + ":\n"
              + Files.readString(log));
    }
  }

  /** A process of several models outlives one's failure, which would otherwise go unseen. */
  void checkNoModelFailed() throws IOException {
    checkAlive();
    String said = new String(Files.readAllBytes(log), UTF_8);
    if (said.contains("failed, and is started again")) {
      throw new IllegalStateException("a model failed in " + log.getFileName() + ":\n" + said);
    }
  }

  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** As {@code kill -9}. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  void restart() throws IOException {
    logStart = Files.size(log);
    process = builder.start();
  }

  /** Sends STOP or CONT. */
  void signal(String name) throws IOException, InterruptedException {
    output("sh", "-c", "kill -" + name + " " + process.pid());
  }

  long pid() {
    return process.pid();
  }

  /** The bytes that a full collection leaves on its heap. */
  long liveHeap() throws IOException, InterruptedException {
    Matcher total =
        Pattern.compile("Total\\s+\\d+\\s+(\\d+)")
            .matcher(
                output(
                    jdkTool("jcmd"),
                    "-J-XX:TieredStopAtLevel=1",
                    String.valueOf(pid()),
                    "GC.class_histogram"));
    if (!total.find()) {
      throw new IllegalStateException("jcmd did not measure " + log.getFileName());
    }
    return Long.parseLong(total.group(1));
  }

  @Override
  public void close() {
    kill();
  }
}
