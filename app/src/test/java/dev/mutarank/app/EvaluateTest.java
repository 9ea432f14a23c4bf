package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.engine.fixtures.SampleGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvaluateTest {
  @TempDir static Path folder;
  private static SampleGraph sample;
  private static Path bundle;

  @BeforeAll
  static void prepare() {
    sample = SampleGraph.write(folder);
    bundle = sample.prepare(0);
  }

  @Test
  void theReportScoresTheSameOrdersThatRankWrites() throws IOException {
    Cli result =
        Cli.ok(
            "evaluate",
            "--bundle",
            bundle,
            "--labels",
            sample.testLabels(),
            "--report",
            folder.resolve("all"));
    JsonNode report = new ObjectMapper().readTree(folder.resolve("all/report.json").toFile());

    assertThat(report.path("methods").size() + report.path("skipped").size()).isEqualTo(15);
    for (JsonNode method : report.path("methods")) {
      Cli.ok(
          "rank",
          "--bundle",
          bundle,
          "--method",
          method.path("name").asText(),
          "--out",
          folder.resolve("ranked.csv"));
      double apfd = SampleGraph.apfd(Cli.ranked(folder.resolve("ranked.csv")), sample.testLabels());
      assertThat(method.at("/measures/apfd/value").asDouble())
          .isCloseTo(apfd, within(1e-9))
          .isStrictlyBetween(
              method.at("/measures/apfd/low").asDouble(),
              method.at("/measures/apfd/high").asDouble());
      assertThat(result.out()).contains(method.path("name").asText());
    }
    assertThat(
            report
                .path("confusions")
                .valueStream()
                .mapToInt(pair -> pair.path("count").asInt())
                .sum())
        .isEqualTo(report.path("mistakes").asInt());
    assertThat(report.at("/families/2/name").asText()).isEqualTo("model");
    assertThat(report.at("/families/2/adds/low").asDouble()).isPositive();
  }

  @Test
  void thePageShowsMarkupAsTextAndLoadsNothing() throws IOException {
    Path labels =
        Files.writeString(
            folder.resolve("odd.csv"),
            Files.readString(sample.testLabels()).replace("ant", "<script>x</script>")
                + "ghost,bee\nn0,bee\n");
    Cli result =
        Cli.ok(
            "evaluate",
            "--bundle",
            bundle,
            "--labels",
            labels,
            "--methods",
            "random",
            "--report",
            folder.resolve("odd"));
    assertThat(result.err())
        .contains("no class of the model", "not among the inputs", "the bundle was prepared with");
    assertThat(folder.resolve("odd/report.html"))
        .content(UTF_8)
        .contains("&lt;script&gt;", "<polyline")
        .doesNotContain("<script", "src=", "href=", "url(", "NaN");
  }

  @Test
  void refusesLabelsThatCannotTellMethodsApart() throws IOException {
    Cli.run("evaluate", "--bundle", bundle, "--labels", sample.labels())
        .assertFailed(2, "labels.csv", "prepared with");
    Path allWrong = Files.writeString(folder.resolve("wrong.csv"), "id,label\nn300,dog\n");
    Cli.run("evaluate", "--bundle", bundle, "--labels", allWrong)
        .assertFailed(2, "wrong on 1 of the 1");
  }

  @Test
  void aPerturbedGraphMakesTheModelWorse() {
    Path edges = folder.resolve("attacked.csv");
    Cli.ok("perturb", "--data", folder, "--attack", "random-add", "--rate", 5, "--out", edges);
    assertThat(mistakes("--edges", edges)).isGreaterThan(mistakes("--budget", 10));
    Cli.run("perturb", "--data", folder, "--attack", "dice", "--out", edges)
        .assertFailed(2, "--labels");
    Cli.run(
            "perturb",
            "--data",
            folder,
            "--attack",
            "random-flip",
            "--out",
            folder.resolve("edges.csv"))
        .assertFailed(2, "would overwrite");
  }

  private static int mistakes(String option, Object value) {
    String out =
        Cli.ok(
                "evaluate",
                "--bundle",
                bundle,
                "--labels",
                sample.testLabels(),
                "--methods",
                "random",
                option,
                value)
            .out();
    return Integer.parseInt(out.replaceAll("(?s).*wrong on (\\d+) of.*", "$1"));
  }
}
