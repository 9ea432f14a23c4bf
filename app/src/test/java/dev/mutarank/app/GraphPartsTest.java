package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.SampleParts;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.streams.kafka.Topic;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole graphs and edges, from a user's folder to a queue. */
class GraphPartsTest {
  private static final String GRAPHS = "whole-graph";
  private static final String EDGES = "edge";

  @TempDir static Path folder;
  private static Map<String, SampleParts> samples;

  /** Neither names its kind. */
  @BeforeAll
  static void prepare() throws IOException {
    samples =
        Map.of(
            GRAPHS,
            SampleParts.wholeGraphs(folder.resolve(GRAPHS)),
            EDGES,
            SampleParts.edges(folder.resolve(EDGES)));
    samples.forEach(
        (kind, sample) -> assertThat(prepare(sample, "--out", bundle(kind)).code()).isZero());
  }

  private static Cli prepare(SampleParts sample, Object... more) {
    return run(
        List.of(
            "prepare",
            "--data",
            sample.folder(),
            "--labels",
            sample.labels(),
            "--predictions",
            sample.predictions()),
        more);
  }

  private static Cli run(List<Object> start, Object... more) {
    return Cli.run(Stream.concat(start.stream(), Stream.of(more)).toArray());
  }

  private static Path bundle(String kind) {
    return folder.resolve(kind + ".bundle");
  }

  private static Cli command(String name, String kind, Object... more) {
    return run(
        List.of(name, "--bundle", bundle(kind), "--predictions", samples.get(kind).predictions()),
        more);
  }

  private static List<Ranked> rank(String kind, Object... more) {
    Path out = folder.resolve("ranked.csv");
    Cli result =
        command("rank", kind, Stream.concat(Stream.of("--out", out), Stream.of(more)).toArray());
    assertThat(result.code()).as(result.err()).isZero();
    return Cli.ranked(out);
  }

  private static Path file(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(strings = {GRAPHS, EDGES})
  void theUnlabeledInputsAreRankedWithTheirMistakesFirst(String kind) {
    SampleParts sample = samples.get(kind);
    List<Ranked> queue = rank(kind);
    assertThat(queue).hasSize(50);
    assertThat(queue.subList(0, 10)).allMatch(line -> SampleParts.isWrong(line.id()));
    assertThat(rank(kind, "--inputs", sample.folder())).isEqualTo(queue);
    assertThat(rank(kind, "--inputs", sample.testLabels())).isEqualTo(queue);
    assertThat(command("evaluate", kind, "--labels", sample.testLabels()).out())
        .contains("wrong on 10 of 50", "Labeling to retrain");
  }

  @ParameterizedTest
  @ValueSource(strings = {GRAPHS, EDGES})
  void theStudysMethodsApplyButThoseForNodes(String kind) {
    Path out = folder.resolve("picks.csv");
    Function<String, Cli> select =
        method ->
            command(
                "select",
                kind,
                "--goal",
                "retraining",
                "--budget",
                5,
                "--method",
                method,
                "--out",
                out);
    assertThat(select.apply("mcp").out()).contains("Wrote 5 inputs");
    select.apply("pagerank").assertFailed(2, "for the nodes of a graph");
  }

  @ParameterizedTest
  @ValueSource(strings = {GRAPHS, EDGES})
  void newLabelsTeachTheRankerAndLeaveTheQueue(String kind) throws IOException {
    List<String> lines = Files.readAllLines(samples.get(kind).testLabels());
    Path labels = Files.write(folder.resolve("so-far.csv"), lines.subList(0, 41));
    List<Ranked> rest = rank(kind, "--labels", labels);
    assertThat(rest).hasSize(10);
    assertThat(rest.subList(0, 2)).extracting(Ranked::id).containsExactlyInAnyOrder("120", "135");
  }

  @Test
  void scanNeedsNoInputsAndCarriesAnEdgesOwnColumns() throws IOException {
    SampleParts sample = samples.get(EDGES);
    Path out = folder.resolve("scanned.csv");
    Cli.ok(
        "scan",
        "--data",
        sample.folder(),
        "--labels",
        sample.labels(),
        "--predictions",
        sample.predictions(),
        "--carry-columns",
        "target",
        "--out",
        out);
    assertThat(Files.readAllLines(out)).hasSize(51).anyMatch(line -> line.matches("\\d+,27,.*,n7"));
  }

  @Test
  void aColumnNamedGraphLeavesAGraphOfNodesAsItWas() throws IOException {
    SampleParts sample = samples.get(GRAPHS);
    assertThat(
            Cli.ok(
                    "prepare",
                    "--data",
                    sample.folder(),
                    "--labels",
                    file("nodes-labels.csv", "id,label\n1,safe\n900,toxic\n"),
                    "--predictions",
                    sample.predictions(),
                    "--out",
                    folder.resolve("nodes.bundle"))
                .err())
        .contains("Graph: ")
        .doesNotContain("Whole graphs");
  }

  @Test
  void aModelsWeightsGetStructureAndFeatureMutants() throws IOException {
    SampleParts sample = samples.get(GRAPHS);
    Path model = folder.resolve("model.safetensors");
    SplittableRandom random = new SplittableRandom(1);
    try (OutputStream out = Files.newOutputStream(model)) {
      Safetensors.write(
          Map.of(
              "conv.lin.weight",
              Tensor.gaussian(random, 1, 8, 3),
              "head.weight",
              Tensor.gaussian(random, 1, 2, 8)),
          out);
    }
    Path out = folder.resolve("model.bundle");
    Cli prepared =
        Cli.ok(
            "prepare",
            "--kind",
            GRAPHS,
            "--data",
            sample.folder(),
            "--model",
            model,
            "--set",
            "pool=max",
            "--out",
            out);
    assertThat(prepared.err()).contains("max pooling after layer conv");
    try (Bundle bundle = Bundle.open(out)) {
      assertThat(bundle.featurizer().layout().families()).containsExactly("structure", "feature");
    }
    Cli.ok("rank", "--bundle", out, "--out", folder.resolve("model.csv"));
    assertThat(Cli.ranked(folder.resolve("model.csv"))).hasSize(SampleParts.INPUTS);
    Cli.run(
            "prepare",
            "--data",
            sample.folder(),
            "--model",
            model,
            "--classes",
            "toxic,safe",
            "--check",
            sample.predictions(),
            "--out",
            out)
        .assertFailed(2, "differ", "--set pool=sum");
  }

  @Test
  void filesThatWouldBeMisreadAreRefused() throws IOException {
    Path data = Files.createDirectory(folder.resolve("from-one"));
    Files.write(
        data.resolve("nodes.csv"), List.of("graph,f", "1,0", "1,1", "2,0", "2,1", "3,1", "3,1"));
    Path labels = file("from-one.csv", "id,label\n3,a\n");
    Path log = file("no-ids.csv", "a,b\n0.9,0.1\n0.8,0.2\n0.7,0.3\n");
    List<Object> scan =
        List.of(
            "scan",
            "--data",
            data,
            "--labels",
            labels,
            "--predictions",
            log,
            "--kind",
            GRAPHS,
            "--out",
            folder.resolve("never.csv"));

    Files.write(data.resolve("edges.csv"), List.of("source,target", "0,1", "0,1", "1,0"));
    run(scan).assertFailed(2, "all edges lie in the graph '1'");
    Files.write(data.resolve("edges.csv"), List.of("source,target", "0,1", "2,3", "5,4"));
    run(scan).assertFailed(2, "no-ids.csv", "add an id column");
  }

  @Test
  void predictionsHelpToTellEdgesFromNodes() throws IOException {
    Path data = Files.createDirectory(folder.resolve("numbered"));
    Files.write(data.resolve("nodes.csv"), List.of("id,f", "0,1", "1,0", "2,1"));
    Files.write(
        data.resolve("edges.csv"),
        List.of("id,source,target", "0,0,1", "1,1,2", "2,2,0", "3,1,0", "4,2,1"));
    Path log = file("numbered.csv", "id,predicted\n0,a\n1,b\n2,a\n3,b\n4,a\n");

    assertThat(
            Cli.ok(
                    "scan",
                    "--data",
                    data,
                    "--labels",
                    file("two.csv", "id,label\n0,a\n1,b\n"),
                    "--predictions",
                    log,
                    "--out",
                    folder.resolve("three.csv"))
                .out())
        .contains("Wrote 3 ranked");
  }

  @Test
  void aMalformedInputIsAClearError() throws IOException {
    Path out = folder.resolve("never.csv");
    command(
            "rank",
            EDGES,
            "--inputs",
            file("unknown.csv", "id,source,target\n3,n13,nobody\n"),
            "--out",
            out)
        .assertFailed(2, "unknown.csv line 2", "unknown node 'nobody'");
    command(
            "rank",
            EDGES,
            "--inputs",
            file("reused.csv", "id,source,target\n1,n2,n3\n"),
            "--out",
            out)
        .assertFailed(2, "reused.csv line 2", "from 'n11' to 'n1'", "a new id");
    command(
            "rank",
            GRAPHS,
            "--inputs",
            file("bad.jsonl", "{'id':3,'nodes':[[1,0,0]],'edges':[[0,4]]}\n"),
            "--out",
            out)
        .assertFailed(2, "bad.jsonl line 1", "unknown node");
    command("rank", EDGES, "--inputs", file("renamed.csv", "id,u,v\n3,n1,n2\n"), "--out", out)
        .assertFailed(2, "renamed.csv", "no 'source' column");
    command(
            "rank",
            GRAPHS,
            "--inputs",
            file("renamed.jsonl", "{'id':3,'x':[[1,0,0]]}\n"),
            "--out",
            out)
        .assertFailed(2, "renamed.jsonl line 1", "no list");
    prepare(samples.get(EDGES), "--kind", GRAPHS, "--out", out)
        .assertFailed(2, "no column 'graph'");
    prepare(samples.get(EDGES), "--recipe", "paper", "--out", out)
        .assertFailed(2, "no recipe 'paper' for edges");
  }

  @ParameterizedTest
  @CsvSource({GRAPHS + ", 8 nodes and 7 links", EDGES + ", From n13 (13 other edges) to n3"})
  @Tag("slow")
  void theStreamGivesTheScoresOfRankAndDrawsItsInputs(
      String kind, String summary, @TempDir Path state) throws Exception {
    SampleParts sample = samples.get(kind);
    Path bad =
        file(
            "sent.jsonl",
            "{'id':'bad','source':'n1','target':'x','nodes':[[1]],'edges':[],'prediction':[0.5,0.5]}\n");
    try (Server server = Server.start(bundle(kind), state.resolve("state"), "--partitions", 1)) {
      server.client("send", "--inputs", bad);
      server.client("send", "--inputs", sample.folder(), "--predictions", sample.predictions());
      Map<String, Float> scores =
          rank(kind).stream().collect(Collectors.toMap(Ranked::id, Ranked::score));
      assertThat(server.queue(state.resolve("queue.csv")))
          .hasSameSizeAs(scores.keySet())
          .allSatisfy(
              line -> assertThat(line.score()).isCloseTo(scores.get(line.id()), within(1e-5f)));
      assertThat(server.keys(Topic.DEAD_LETTERS)).containsExactly("bad");
      assertThat(server.get("/items?id=3").body())
          .contains("\"drawing\":{\"summary\":\"" + summary);
    }
  }
}
