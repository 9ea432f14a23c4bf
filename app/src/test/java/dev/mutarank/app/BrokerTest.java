package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.fixtures.SharedData;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicWriter;
import dev.mutarank.streams.queue.QueueView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands together, through a real broker. */
class BrokerTest {
  @TempDir Path folder;

  @Test
  void coraGoesThroughOnceWithTheScoresOfRank() throws IOException {
    Path cora = SharedData.graph("cora");
    Path bundle = folder.resolve("cora.bundle");
    Cli.ok(
        "prepare",
        "--model",
        cora.resolve("models/published-gcn.safetensors"),
        "--data",
        cora,
        "--labels",
        cora.resolve("train-labels.csv"),
        "--out",
        bundle);
    try (Server server = Server.start(bundle, folder.resolve("state"))) {
      server.client("send", "--inputs", cora);
      List<Ranked> queue = server.queue(folder.resolve("queue.csv"));

      assertThat(server.keys(Topic.PRIORITY)).hasSize(813).doesNotHaveDuplicates();
      assertSameScores(queue, rank(bundle, Methods.DEFAULT));
      assertThat(SampleGraph.apfd(queue, cora.resolve("test-labels.csv")))
          .isGreaterThanOrEqualTo(0.82);
    }
  }

  @Test
  void aQueueLivesThroughLabelsANewRankerACrashAndANewBundle() throws Exception {
    SampleGraph sample = SampleGraph.write(folder.resolve("sample"));
    Path bundle = sample.prepare(0);
    Path state = folder.resolve("state");
    Path file = folder.resolve("queue.csv");
    Set<String> labeled = Set.of(SampleGraph.id(300), SampleGraph.id(301));
    try (Server server = Server.start(bundle, state, "--shards", 3)) {
      assertThat(server.client("queue").out()).contains("The queue is empty");
      try (TopicWriter writer = new TopicWriter(server.deployment())) {
        writer.write(Topic.INPUTS, "junk", "not json".getBytes(UTF_8));
        writer.flush();
      }
      server.client("send", "--inputs", sample.testLabels());
      assertSameScores(server.queue(file), rank(bundle, Methods.DEFAULT));
      assertThat(server.keys(Topic.DEAD_LETTERS)).containsExactly("junk");

      server.client("ranker", "publish", "--bundle", bundle, "--method", Methods.CONFIDENCE);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  QueueView.snapshot(server.deployment()).top(1000).stream()
                      .allMatch(item -> item.ranker() == 2));
      assertSameScores(server.queue(file), rank(bundle, Methods.CONFIDENCE));
      assertThat(server.keys(Topic.TASKS)).hasSize(3 * 120);

      server.client("ranker", "publish", "--bundle", bundle, "--method", "graphprior-logistic");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  QueueView.snapshot(server.deployment()).top(1000).stream()
                      .allMatch(item -> item.ranker() == 3));
      assertSameScores(server.queue(file), rank(bundle, "graphprior-logistic"));

      server.client(
          "send",
          "--labels",
          SampleGraph.writeLabels(folder.resolve("new.csv"), IntStream.of(300, 301)));
      assertThat(server.queue(file)).hasSize(118).noneMatch(line -> labeled.contains(line.id()));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> server.get("/queue?top=1").body().startsWith("{\"pending\":118,"));
      assertThat(server.get("/queue?top=x").statusCode()).isEqualTo(400);
      assertThat(server.get("/metrics").body())
          .contains(
              "mutarank_queue_depth 118", "mutarank_dead_letters_total{cause=\"malformed\"} 1");
      Cli.run("run", "--bundle", bundle, "--state-dir", state, "--port", 0)
          .assertFailed(2, "another mutarank is using");
      Cli.run("queue", "--bootstrap-servers", server.kafka(), "--prefix", "other")
          .assertFailed(3, "no topics named other.");
      server.process().destroyForcibly().waitFor();
    }

    Path moreLabels =
        SampleGraph.writeLabels(
            folder.resolve("more.csv"), IntStream.range(0, SampleGraph.LABELED + 5));
    Path upgrade =
        sample.prepare(moreLabels, Methods.DEFAULT, ReferenceMode.AUTO, 1, Progress.SILENT);
    try (Server server = Server.start(upgrade, state);
        Bundle opened = Bundle.open(upgrade)) {
      server.client("send", "--inputs", sample.testLabels());
      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () ->
                  assertThat(QueueView.snapshot(server.deployment()).top(1000))
                      .as(Files.readString(state.resolve("mutarank-0.log")))
                      .allMatch(item -> item.bundle().equals(opened.id())));
      assertSameScores(
          server.queue(file),
          rank(upgrade, Methods.DEFAULT).stream()
              .filter(line -> !labeled.contains(line.id()))
              .toList());
    }
  }

  @Test
  void tasksCountAsUnreadUntilASeparateWorkerJoins() throws Exception {
    SampleGraph sample = SampleGraph.write(folder.resolve("sample"));
    Path bundle = sample.prepare(0);
    try (Server server =
            Server.start(bundle, folder.resolve("topology"), "--roles", "topology,trainer");
        Backlog backlog = new Backlog(server.deployment())) {
      server.client("send", "--inputs", sample.testLabels());
      await().atMost(Duration.ofMinutes(1)).until(() -> server.keys(Topic.TASKS).size() == 120);
      // Deadlines start only once this passage is through.
      Backlog.Passage tasks = backlog.passage(List.of(Topic.TASKS, Topic.VERDICTS));
      assertThat(tasks.isThrough()).isFalse();
      assertThat(server.client("queue", "--wait", "0").err()).contains("not passed through");

      try (Server worker =
          Server.start(
              bundle,
              folder.resolve("worker"),
              "--roles",
              "worker",
              "--bootstrap-servers",
              server.kafka())) {
        await().atMost(Duration.ofMinutes(1)).until(tasks::isThrough);
        assertSameScores(worker.queue(folder.resolve("queue.csv")), rank(bundle, Methods.DEFAULT));
      }
    }
  }

  @Test
  void theRankerLearnsFromLabelsUnlessItIsPinned() throws IOException {
    SampleGraph sample = SampleGraph.write(folder.resolve("sample"));
    Path bundle =
        sample.prepare(
            sample.labels(), Methods.DEFAULT, ReferenceMode.TRAINING, 0, Progress.SILENT);
    Path file = folder.resolve("queue.csv");
    Path labels = folder.resolve("new.csv");
    CsvOutput.write(
        labels,
        List.of("id", "label"),
        IntStream.range(240, 340).mapToObj(node -> List.of(SampleGraph.id(node), "wasp")));
    try (Server server = Server.start(bundle, folder.resolve("state"), "--promote-every", "0")) {
      Supplier<List<Integer>> versions =
          () ->
              QueueView.snapshot(server.deployment()).top(1000).stream()
                  .map(Priority::ranker)
                  .distinct()
                  .toList();
      server.client("ranker", "pin", "--bundle", bundle);
      server.client(
          "send", "--inputs", sample.testLabels(), "--labels", labels, "--author", "team-a");
      List<Ranked> before = server.queue(file);
      await()
          .during(Duration.ofSeconds(3))
          .atMost(Duration.ofMinutes(1))
          .until(() -> versions.get().equals(List.of(1)));

      server.client("ranker", "unpin", "--bundle", bundle);
      await().atMost(Duration.ofMinutes(1)).until(() -> versions.get().equals(List.of(2)));
      // Every label was of a class that the model lacks, so it now expects more mistakes.
      assertThat(server.queue(file).stream().mapToDouble(Ranked::score).sum())
          .isGreaterThan(1.5 * before.stream().mapToDouble(Ranked::score).sum());
      assertThat(server.client("ranker", "list", "--bundle", bundle).out())
          .containsPattern("2 +active .* fitted on 100 live labels");

      assertThat(server.client("ranker", "rollback", "--bundle", bundle).out())
          .containsPattern("1 +pinned");
      await().atMost(Duration.ofMinutes(1)).until(() -> versions.get().equals(List.of(1)));
      assertThat(server.queue(file)).isEqualTo(before);

      server.client("export", "--out", file);
      assertThat(LabelFile.read(file).byId()).isEqualTo(LabelFile.read(labels).byId());
      assertThat(Files.readAllLines(file).get(1)).matches("n[0-9]+,wasp,(ant|bee|cat),team-a,.*Z");
    }
  }

  private List<Ranked> rank(Path bundle, String method) {
    Cli.ok("rank", "--bundle", bundle, "--method", method, "--out", folder.resolve("ranked.csv"));
    return Cli.ranked(folder.resolve("ranked.csv"));
  }

  private static void assertSameScores(List<Ranked> queue, List<Ranked> expected) {
    Map<String, Float> scores = queue.stream().collect(Collectors.toMap(Ranked::id, Ranked::score));
    assertThat(scores).containsOnlyKeys(expected.stream().map(Ranked::id).toList());
    expected.forEach(
        line -> assertThat(scores.get(line.id())).isCloseTo(line.score(), within(1e-3f)));
  }
}
