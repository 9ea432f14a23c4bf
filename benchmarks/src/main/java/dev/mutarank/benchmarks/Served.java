package dev.mutarank.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.streams.kafka.Deployment;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;

/** A {@code mutarank run} process with every role and its embedded broker. */
record Served(Child process, Deployment deployment, String url, Path state)
    implements AutoCloseable {
  /** The whole heap is resident from the start, so whatever else the process holds is native. */
  private static final long FIXED_HEAP_BYTES = 1L << 30;

  static final String FIXED_HEAP = "-Xms1g -Xmx1g -XX:+AlwaysPreTouch";

  static Served start(Path bundle, Path state, String jvmOptions, Object... options)
      throws IOException, InterruptedException {
    return startIn(Places.ROOT, bundle, state, jvmOptions, options);
  }

  /** The same from any checkout, such as the release's. */
  static Served startIn(
      Path checkout, Path bundle, Path state, String jvmOptions, Object... options)
      throws IOException, InterruptedException {
    return launch(
        checkout, Arguments.of("run", "--bundle", bundle).with(options), state, jvmOptions);
  }

  /** Serves the bundle as several models, each of which has its {@link #deploymentOf}. */
  static Served startNamed(
      Path bundle, List<String> names, Path state, String jvmOptions, Object... options)
      throws IOException, InterruptedException {
    return launch(Places.ROOT, Arguments.run(bundle, names).with(options), state, jvmOptions);
  }

  private static Served launch(Path checkout, Arguments start, Path state, String jvmOptions)
      throws IOException, InterruptedException {
    Arguments run = start.with("--state-dir", state, "--port", 0, "--broker-port", 0);
    Child process =
        new Child(
            run.commandIn(checkout),
            jvmOptions,
            state.resolveSibling(state.getFileName() + ".log"));
    try {
      MatchResult addresses = process.await("Kafka: (\\S+)\\. HTTP: (\\S+)\\. ");
      return new Served(
          process,
          new Deployment(addresses.group(1), "mutarank", Map.of()),
          addresses.group(2),
          state);
    } catch (RuntimeException e) {
      process.close();
      throw e;
    }
  }

  Deployment deploymentOf(String model) {
    return new Deployment(deployment.servers(), model, Map.of());
  }

  double scored(String model) throws IOException {
    return metric("mutarank_inputs_total{event=\"scored\",model=\"" + model + "\"");
  }

  /** Only for a process with {@link #FIXED_HEAP}. */
  long nativeBytes() {
    return Memory.resident(process.pid()) - FIXED_HEAP_BYTES;
  }

  /** The blocks in use, since Kafka's index files are sparse. */
  long diskBytes(String folder) throws IOException, InterruptedException {
    return 1024
        * Child.output("du", "-sk", state.resolve(folder).toString())
            .lines()
            .filter(line -> line.matches("\\d+\\s.*"))
            .mapToLong(line -> Long.parseLong(line.replaceFirst("\\s.*", "")))
            .sum();
  }

  /** The sum of the series on /metrics that start with {@code name}. */
  double metric(String name) throws IOException {
    try (InputStream page = URI.create(url + "/metrics").toURL().openStream()) {
      return new String(page.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(name))
          .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
          .sum();
    }
  }

  @Override
  public void close() {
    process.close();
  }
}
