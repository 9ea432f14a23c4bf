package dev.mutarank.engine.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.fixtures.RandomUpdates;
import dev.mutarank.engine.fixtures.SampleGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LiveGraphTest {
  @Property(tries = 40, seed = "1")
  void followsAnyUpdatesWhetherOrNotTheirLogWasCompacted(@ForAll long seed) {
    List<GraphUpdate> updates = RandomUpdates.of(seed, 300);
    Map<String, GraphUpdate> latest = new LinkedHashMap<>();
    for (GraphUpdate update : updates) {
      latest.remove(update.key());
      latest.put(update.key(), GraphUpdates.stored(update.json()));
    }

    for (Collection<GraphUpdate> log : List.of(updates, latest.values())) {
      LiveGraph live = new LiveGraph(SampleGraph.graph());
      log.forEach(update -> live.apply(update, node -> {}));

      assertThat(facts(live.snapshot())).isEqualTo(facts(RandomUpdates.applied(updates)));
      assertThat(live.edges().count()).isEqualTo(live.snapshot().edges().count());
      assertThat(pairs(live.links(), live.ids()))
          .isEqualTo(pairs(live.edges().links(), live.ids()));
    }
  }

  @Example
  void readsUpdatesAsPeopleWriteThem() {
    GraphUpdates reader = new GraphUpdates(List.of("a", "b"));

    assertThat(reader.check("{\"node\":7.0,\"features\":[0,true]}"))
        .containsExactly(new GraphUpdate.PutNode("7", Map.of("b", 1f)));
    assertThat(
            reader.check("{\"source\":\"007\",\"target\":8,\"undirected\":true,\"remove\":true}"))
        .containsExactly(
            new GraphUpdate.SetEdge("007", "8", false), new GraphUpdate.SetEdge("8", "007", false));
    Map.of(
            "{\"node\":\"x\",\"features\":{\"c\":1}}", "'c', which the model lacks",
            "{\"node\":\"x\",\"features\":[1]}", "a list of all 2",
            "{\"node\":\"x\",\"features\":{\"a\":1e99}}", "finite",
            "{\"node\":\"x\",\"remove\":\"yes\"}", "true or false",
            "{\"source\":\"x\"}", "\"target\" must be",
            "{\"id\":\"x\"}", "either a node or an edge",
            "[]", "not an object")
        .forEach(
            (json, cause) ->
                assertThatThrownBy(() -> reader.check(json)).hasMessageContaining(cause));
  }

  private static List<String> facts(Graph graph) {
    Nodes nodes = graph.nodes();
    return Stream.concat(
            nodes.ids().stream()
                .map(
                    id ->
                        id
                            + Arrays.toString(
                                nodes
                                    .features()
                                    .get(nodes.number(id))
                                    .dense(SampleGraph.FEATURES))),
            pairs(graph.edges(), nodes.ids()).stream())
        .sorted()
        .toList();
  }

  private static List<String> pairs(Edges edges, List<String> ids) {
    List<String> pairs = new ArrayList<>();
    edges.forEach((from, to) -> pairs.add(ids.get(from) + ">" + ids.get(to)));
    return pairs;
  }
}
