package dev.mutarank.engine.gnn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.files.ProbabilityFile;
import dev.mutarank.engine.fixtures.SharedData;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.node.NodeSubject;
import dev.mutarank.engine.node.ProbabilityCheck;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Our arithmetic against outputs that PyTorch Geometric itself gave. */
class PygParityTest {
  static final Path GOLDEN = Path.of("src/test/resources/pyg");

  @ParameterizedTest
  @CsvSource({
    "gcn3,",
    "gcn-improved,conv1.improved=true",
    "gcn-noloops,add_self_loops=false",
    "gcn-nonorm,normalize=False",
    "gcn-nobias,",
    "gat3,",
    "gat-noloops-slope,add_self_loops=false negative_slope=0.1",
    "sage3,",
    "sage-normalize,normalize=true",
    "sage-sum,aggr=add",
    "tag,",
    "tag-nonorm,normalize=false",
    "mixed,",
    "norm-head,",
    "late-norm,conv1.activation=silu norm.activation=none conv2.activation=none",
    "one-logit,",
    "sage-max,aggr=max",
    "gin-mlp,",
    "activations,conv1.activation=selu conv2.activation=mish conv3.activation=softplus"
  })
  void matchesOnADirectedGraphWithLoopsAndRepeatedEdges(String name, String settings) {
    PygModel model =
        new PygModel(
            GOLDEN.resolve(name + ".safetensors"),
            Activation.RELU,
            List.of(),
            settings == null ? List.of() : List.of(settings.split(" ")));
    assertThat(
            difference(
                model,
                GraphFiles.AS_THEY_ARE.read(GOLDEN, Progress.SILENT),
                GOLDEN.resolve(name + ".probabilities.csv")))
        .isLessThan(1e-5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cora", "citeseer"})
  void matchesOnEveryRealModel(String dataset) {
    Path folder = SharedData.graph(dataset);
    Graph graph = GraphFiles.AS_THEY_ARE.read(folder, Progress.SILENT);
    for (String training : List.of("published", "converged")) {
      for (String architecture : List.of("gat", "gcn", "graphsage", "tagcn")) {
        String name = "models/" + training + "-" + architecture;
        double difference =
            difference(
                PygModel.of(folder.resolve(name + ".safetensors")),
                graph,
                folder.resolve(name + ".probabilities.csv"));
        assertThat(difference).as(name).isLessThan(1e-4);
      }
    }
  }

  @Test
  void theCheckCatchesAWrongGuess() {
    Graph graph = GraphFiles.AS_THEY_ARE.read(GOLDEN, Progress.SILENT);
    assertThatThrownBy(
            () ->
                difference(
                    PygModel.of(GOLDEN.resolve("sage-sum.safetensors")),
                    graph,
                    GOLDEN.resolve("sage-sum.probabilities.csv")))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("sage-sum.probabilities.csv", "--set");
  }

  private static double difference(PygModel file, Graph graph, Path probabilities) {
    ProbabilityFile expected = ProbabilityFile.read(probabilities);
    try (Compute compute = new Compute("auto")) {
      return ProbabilityCheck.run(
          new NodeSubject(
              file.load(Progress.SILENT), graph, expected.columns(), Map.of(), Set.of()),
          expected,
          compute,
          Progress.SILENT);
    }
  }
}
