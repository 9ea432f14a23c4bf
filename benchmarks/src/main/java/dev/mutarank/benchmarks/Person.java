package dev.mutarank.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** Labels over HTTP, and times each step until it has taken effect. */
final class Person implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final Duration GLANCE = Duration.ofMillis(25);
  private static final Duration THINKING = Duration.ofMillis(200);

  private final HttpClient http = HttpClient.newHttpClient();
  private final Map<String, DescriptiveStatistics> seconds = new LinkedHashMap<>();
  private final Set<String> givenUp = new HashSet<>();
  private final Set<String> labeled = new HashSet<>();
  private final Served served;
  private final boolean hasConsole;
  private final TopicReader feedback;
  private String id = "";
  private String answer = "";

  @FunctionalInterface
  private interface Check {
    boolean passes() throws IOException, InterruptedException;
  }

  /** The release has no console, and so none of its routes. */
  Person(Served served, boolean hasConsole) {
    this.served = served;
    this.hasConsole = hasConsole;
    feedback = new TopicReader(served.deployment(), Topic.FEEDBACK);
  }

  /** Claims an input, labels it and takes that back. False once a step has been given up on. */
  boolean work() throws IOException, InterruptedException {
    time("claim", this::claim);
    if (hasConsole) {
      time("look at an input", () -> call("/items?id=" + id, Map.of()).has("id"));
    }
    time("label", () -> write(Map.of("id", id, "label", answer), true));
    if (givenUp.isEmpty()) {
      time("undo", () -> write(Map.of("id", id, "undo", true), false));
    }
    return givenUp.isEmpty();
  }

  void forgetTimes() {
    seconds.clear();
  }

  void addTo(MarkdownTable table, String prefix) {
    seconds.forEach(
        (step, times) ->
            table.row(
                prefix + step,
                String.valueOf(times.getN()),
                "%.2f".formatted(times.getPercentile(50)),
                "%.2f".formatted(times.getPercentile(90)),
                (givenUp.contains(step) ? "given up at %.0f" : "%.2f").formatted(times.getMax())));
  }

  private boolean claim() throws IOException, InterruptedException {
    JsonNode item = call("/claims", Map.of("labeler", "benchmark")).at("/items/0");
    id = item.path("id").asText(id);
    answer = item.path("predicted").asText(answer);
    return item.has("id");
  }

  /** A write has taken effect once the feedback topic and the api's own queue both show it. */
  private boolean write(Map<String, Object> body, boolean labels)
      throws IOException, InterruptedException {
    call("/labels", body);
    return await(() -> isLabeled() == labels)
        && (!hasConsole
            || await(
                () -> call("/leases?id=" + id, Map.of()).path("pending").asBoolean() != labels));
  }

  private boolean isLabeled() {
    feedback.pollArrived(
        record -> {
          labeled.remove(record.key());
          if (record.value() != null) {
            labeled.add(record.key());
          }
        });
    return labeled.contains(id);
  }

  private static boolean await(Check check) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!check.passes()) {
      if (System.nanoTime() > deadline) {
        return false;
      }
      Thread.sleep(GLANCE.toMillis());
    }
    return true;
  }

  private void time(String step, Check done) throws IOException, InterruptedException {
    Thread.sleep(THINKING.toMillis());
    long start = System.nanoTime();
    if (!done.passes()) {
      givenUp.add(step);
    }
    seconds
        .computeIfAbsent(step, any -> new DescriptiveStatistics())
        .addValue((System.nanoTime() - start) / 1e9);
  }

  /** Posts the body, or gets the route if that is empty. */
  private JsonNode call(String route, Map<String, Object> body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(served.url() + route));
    if (!body.isEmpty()) {
      request
          .header("Content-Type", "application/json")
          .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)));
    }
    return Json.object(
        http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body(), route);
  }

  @Override
  public void close() {
    feedback.close();
  }
}
