package dev.mutarank.engine.wholegraph.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.fixtures.SharedData;
import dev.mutarank.engine.gnn.PygModel;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WholeGraphTest {
  private static final GraphJson FORM = new GraphJson(List.of("a", "b"), false);

  private static SmallGraph random(SplittableRandom random) {
    int nodes = 1 + random.nextInt(12);
    int edges = random.nextInt(30);
    return new SmallGraph(
        Stream.generate(
                () -> FeatureRow.of(new float[] {random.nextInt(3), (float) random.nextGaussian()}))
            .limit(nodes)
            .toList(),
        new Edges(
            nodes, random.ints(edges, 0, nodes).toArray(), random.ints(edges, 0, nodes).toArray()));
  }

  private static SmallGraph read(String json) {
    return FORM.read(Json.object(json.replace('\'', '"'), "the graph"));
  }

  private static Map<String, SmallGraph> folder(
      Path folder, String nodes, String edges, TableFiles files) throws IOException {
    Files.writeString(folder.resolve("nodes.csv"), nodes.replace(' ', '\n'));
    Files.writeString(folder.resolve("edges.csv"), edges.replace(' ', '\n'));
    return GraphFolder.read(folder, GraphFiles.AS_THEY_ARE, List.of(), files, Progress.SILENT)
        .graphs();
  }

  @Property(tries = 50, seed = "1")
  void aGraphSurvivesItsJsonAndItsColoursAnyOrderOfItsNodes(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    SmallGraph graph = random(random);
    int[] order = Seeds.permutation(graph.size(), random);
    List<FeatureRow> moved = new ArrayList<>(graph.features());
    IntStream.range(0, order.length)
        .forEach(node -> moved.set(order[node], graph.features().get(node)));
    SmallGraph shuffled =
        new SmallGraph(
            moved,
            Edges.collect(
                order.length,
                visitor -> graph.edges().forEach((a, b) -> visitor.edge(order[a], order[b]))));
    Palette palette = Palette.of(List.of(graph), 2);

    assertThat(InputMutants.fingerprint(read(FORM.writeNamed(graph).toString())))
        .isEqualTo(InputMutants.fingerprint(graph));
    assertThat(Fragments.of(shuffled, palette)).isEqualTo(Fragments.of(graph, palette));
    assertThat(GraphDrawing.of(graph, FORM.featureNames()).dots())
        .hasSize(graph.size())
        .allSatisfy(
            dot ->
                assertThat(List.of(dot.x(), dot.y())).allMatch(place -> place >= 0 && place <= 1));
  }

  @Property(tries = 50, seed = "2")
  void aStructureMutantLacksOneLinkOrOneNode(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    SmallGraph graph = random(random);
    assertThat(InputMutants.withoutLink(graph, random).edges().links().count())
        .isEqualTo(Math.max(0, graph.edges().links().count() - 2));
    assertThat(InputMutants.withoutNode(graph, random).size())
        .isEqualTo(Math.max(1, graph.size() - 1));
  }

  @Property(tries = 5, seed = "3")
  void aSimilarityMemberSeesNoLabelOfItsFold(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<SmallGraph> graphs = Stream.generate(() -> random(random)).limit(30).toList();
    Palette palette = Palette.of(graphs, 2);
    IntFunction<float[][][]> weights =
        flipped ->
            SimilarGraphs.train(
                    IntStream.range(0, 30)
                        .mapToObj(
                            i ->
                                new DealtLabel(
                                    String.valueOf(i), (i + (i % 5 == flipped ? 1 : 0)) % 2, i % 5))
                        .toList(),
                    id -> graphs.get(Integer.parseInt(id)),
                    palette,
                    2)
                .weights();
    assertThat(weights.apply(0)[0]).isDeepEqualTo(weights.apply(-1)[0]);
    assertThat(weights.apply(0)[1][0]).isNotEqualTo(weights.apply(-1)[1][0]);
  }

  @Test
  void ringsTellApartWhatColoursCannot() {
    String nodes = "{'nodes':[[1,0],[1,0],[1,0],[1,0],[1,0],[1,0]],'edges':";
    SmallGraph hexagon = read(nodes + "[[0,1],[1,2],[2,3],[3,4],[4,5],[5,0]]}");
    SmallGraph triangles = read(nodes + "[[0,1],[1,2],[2,0],[3,4],[4,5],[5,3]]}");
    Palette palette = Palette.of(List.of(hexagon), 2);
    assertThat(palette.counts(triangles)).isEqualTo(palette.counts(hexagon));
    assertThat(Fragments.of(hexagon, palette).rings().get(6)).isEqualTo(12);
    assertThat(Fragments.of(triangles, palette).rings().get(3)).isEqualTo(12);
  }

  @Test
  void namedFeaturesMayComeInAnyOrderAndAmongOthers() {
    SmallGraph graph = read("{'features':['B','note','a'],'nodes':[[2,'x',1]],'edges':[]}");
    assertThat(graph.features().get(0).dense(2)).containsExactly(1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'edges':[]} | no list \"nodes\"",
        "{'nodes':[[1,2]]} | no list \"edges\"",
        "{'nodes':[],'edges':[]} | has no node",
        "{'nodes':[[1]],'edges':[]} | a list of 2 numbers",
        "{'nodes':[[1,null]],'edges':[]} | 'null' for the feature 'b'",
        "{'nodes':[[1,1e99]],'edges':[]} | a finite number",
        "{'nodes':[[1,2]],'edges':[[0,1]]} | from 0 to 0",
        "{'nodes':[[1,2]],'edges':[[0,0.5]]} | unknown node",
        "{'nodes':[[1,2]],'edges':[[0,'0']]} | unknown node",
        "{'nodes':[[1,2]],'edges':[[0,0,0],[0,0,0]]} | transpose an edge_index",
        "{'features':['a','c'],'nodes':[[1,2]],'edges':[]} | lacks the feature 'b'"
      })
  void aMalformedGraphIsRefused(String json, String cause) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aGraphPastTheLimitIsRefused() {
    assertThatThrownBy(
            () -> read("{'edges':[],'nodes':[" + "[0,0],".repeat(GraphJson.MOST_NODES) + "[0,0]]}"))
        .hasMessageContaining("over 10,000 nodes");
  }

  @Test
  void eachGraphMayNumberItsOwnNodes(@TempDir Path folder) throws IOException {
    Map<String, SmallGraph> graphs =
        folder(
            folder,
            "graph,id g,0 h,0 g,1 h,1",
            "graph,source,target h,1,0",
            TableFiles.AS_THEY_ARE);
    assertThat(graphs.get("g").edges().count()).isZero();
    assertThat(graphs.get("h").edges().has(1, 0)).isTrue();
  }

  @Test
  void aBadRowIsNamedOrTakesItsGraphWithIt(@TempDir Path folder) throws IOException {
    String nodes = "id,x,graph 1,1,a 2,1,b 3,1,c 4,oops,d 5,1,e";
    String edges = "source,target 1,2 3,9";
    assertThatThrownBy(() -> folder(folder, nodes, edges, TableFiles.AS_THEY_ARE))
        .hasMessageContainingAll("nodes.csv line 5", "'oops'");
    List<String> faults = new ArrayList<>();
    assertThat(
            folder(
                folder,
                nodes,
                edges,
                TableFiles.AS_THEY_ARE.withBadRowsTo(fault -> faults.add(fault.getMessage()))))
        .containsOnlyKeys("e");
    assertThat(String.join("\n", faults))
        .contains(
            "line 2: the edge joins graph 'a' to graph 'b'",
            "line 3: the edge names the unknown node '9'");
  }

  @Test
  void theMutagenicityModelGivesItsLoggedPredictions() {
    Path folder = SharedData.task("mutagenicity");
    Map<String, SmallGraph> graphs =
        GraphFolder.read(
                folder, GraphFiles.AS_THEY_ARE, List.of(), TableFiles.AS_THEY_ARE, Progress.SILENT)
            .graphs();
    List<SmallGraph> asked = new ArrayList<>();
    List<Float> logged = new ArrayList<>();
    CsvFile.open(folder.resolve("predictions.csv.gz"), List.of("id"))
        .forEach(
            row -> {
              asked.add(graphs.get(row.text(0)));
              logged.add(row.number(1));
            });
    try (Compute compute = new Compute("cpu")) {
      assertThat(
              PygModel.of(folder.resolve("gcn.safetensors"))
                  .loadPooled(Progress.SILENT)
                  .run(asked, compute))
          .hasSize(3_335)
          .zipSatisfy(
              logged,
              (ours, theirs) ->
                  assertThat((float) Math.exp(ours[0])).isCloseTo(theirs, within(1e-4f)));
    }
  }
}
