package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.fixtures.RandomUpdates;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.graph.GraphUpdate;
import dev.mutarank.engine.graph.GraphUpdates;
import dev.mutarank.engine.graph.LiveGraph;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.kafka.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GraphUpdatesTest extends SampleBundle {
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void scoresEndAsAFreshRankWouldGiveThemThoughUpdatesOvertakeVerdicts(int shards) {
    rig = new Rig(bundle, state, shards, 1000, true, NO_AUDITS);
    sendUnlabeled();
    List<GraphUpdate> updates = RandomUpdates.of(shards, 30);
    for (int start = 0; start < updates.size(); start += 10) {
      List<Verdict> underWay = rig.verdicts();
      updates.subList(start, start + 10).forEach(update -> rig.update(update.json()));
      rig.pass(Duration.ofSeconds(2));
      underWay.forEach(rig::answer);
    }
    settle();

    GraphFiles.write(RandomUpdates.applied(updates), state.resolve("final"));
    try (Compute compute = new Compute("cpu")) {
      Selection all =
          new Selection(Optional.of(state.resolve("final")), GraphFiles.AS_THEY_ARE, id -> true);
      Map<String, Float> fresh =
          bundle
              .ranker()
              .rank(bundle.features(all, compute, Progress.SILENT), bundle.featurizer())
              .stream()
              .collect(Collectors.toMap(Ranked::id, Ranked::score));
      assertThat(rig.queue())
          .hasSizeGreaterThan(110)
          .allSatisfy(
              item -> assertThat(item.score()).isCloseTo(fresh.get(item.id()), within(1e-4f)));
    }
    assertThat(rig.read(Topic.DEAD_LETTERS)).isEmpty();
  }

  @Test
  void aLabelHasItsNeighboursScoredAgainAndAnUndoPutsThemBack() {
    rig = new Rig(bundle, state, 1, 1000, false, NO_AUDITS);
    sendUnlabeled();

    Map<String, Float> before = scores();
    rig.label(B, "'label':'cat'");
    rig.followGraph();
    rig.pass(Duration.ofSeconds(2));
    List<Verdict> nearby = rig.verdicts();
    nearby.forEach(rig::answer);

    assertThat(nearby).isNotEmpty().hasSizeLessThan(before.size() / 2);
    assertThat(scores())
        .anySatisfy((id, score) -> assertThat(score).isGreaterThan(1.01f * before.get(id)));
    Map<String, Float> after = scores();
    try (Compute compute = new Compute("cpu")) {
      Scorer scorer = bundle.ranker().load(bundle.featurizer());
      Map<String, Double> fresh = new HashMap<>();
      bundle.forEach(
          Selection.UNLABELED,
          Map.of(B, "cat"),
          compute,
          Progress.SILENT,
          node -> fresh.put(node.id(), scorer.score(node)));
      assertThat(after)
          .allSatisfy(
              (id, score) -> assertThat((double) score).isCloseTo(fresh.get(id), within(1e-4)));
    }

    rig.label(B, "'undo':true");
    rig.followGraph();
    settle();
    assertThat(scores())
        .hasSameSizeAs(before)
        .allSatisfy((id, score) -> assertThat(score).isCloseTo(before.get(id), within(1e-4f)));
  }

  @Test
  void releasedReadersOfTheLogTakeALabelForNoChange() {
    LiveGraph graph = new LiveGraph(SampleGraph.graph());
    graph.apply(
        GraphUpdates.stored(bundle.surroundings().label(A, "cat").orElseThrow().json()),
        node -> {});

    assertThat(graph.snapshot().nodes().ids()).isEqualTo(SampleGraph.graph().nodes().ids());
    assertThat(graph.edges().count()).isEqualTo(SampleGraph.graph().edges().count());
  }

  private Map<String, Float> scores() {
    return rig.queue().stream().collect(Collectors.toMap(Priority::id, Priority::score));
  }

  @Test
  void aHubSendsOnlySomeOfItsNeighboursToTheWorkersAtATime() {
    rig = new Rig(bundle, state, 1, 1000, false, NO_AUDITS);
    for (int leaf = 0; leaf < 300; leaf++) {
      rig.update(new GraphUpdate.PutNode("leaf" + leaf, Map.of()).json());
      rig.update(new GraphUpdate.SetEdge(A, "leaf" + leaf, true).json());
      rig.send("leaf" + leaf);
    }
    rig.work();
    settle();

    rig.update(new GraphUpdate.PutNode(A, Map.of("f1", 9f)).json());
    rig.pass(Duration.ofSeconds(2));
    rig.pass(Duration.ofSeconds(2));
    List<Verdict> first = rig.verdicts();
    first.forEach(rig::answer);
    rig.pass(Duration.ofSeconds(2));

    assertThat(first).hasSize(256);
    assertThat(rig.tasks()).hasSize(300 - 256);
    assertThat(rig.queue()).hasSize(300);
  }

  @Test
  void aRemovedNodeLeavesQuietlyAndMayReturn() {
    rig = new Rig(bundle, state, 1, 1000, true, NO_AUDITS);
    rig.send(A);
    rig.work();

    rig.update(new GraphUpdate.RemoveNode(A).json());
    settle();
    assertThat(rig.queue()).isEmpty();

    rig.update(new GraphUpdate.PutNode(A, Map.of()).json());
    rig.send(A);
    rig.work();
    assertThat(rig.queueIds()).containsExactly(A);
    assertThat(rig.read(Topic.DEAD_LETTERS)).isEmpty();
  }

  @Test
  void anInputMayOvertakeItsNodeAndABadUpdateIsADeadLetter() {
    rig = new Rig(bundle, state, 1, 1000, true, NO_AUDITS);
    rig.update(new GraphUpdate.SetEdge(A, "new", true).json());
    rig.update("{\"node\":\"new\",\"features\":{\"colour\":1}}");
    rig.send("new");
    rig.work();
    rig.update(new GraphUpdate.PutNode("new", Map.of("f0", 1f)).json());
    rig.passDeadline();
    rig.work();

    assertThat(rig.queueIds()).containsExactly("new");
    assertThat(rig.read(Topic.DEAD_LETTERS))
        .singleElement()
        .matches(letter -> Rig.header(letter, "detail").contains("colour"));
  }

  private void settle() {
    for (int round = 0; round < 4; round++) {
      rig.work();
      rig.pass(Duration.ofSeconds(2));
    }
    assertThat(rig.tasks()).isEmpty();
  }
}
