package dev.mutarank.engine.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.fixtures.Notes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphFilesTest {
  @TempDir Path folder;
  private final Notes notes = new Notes();

  @Test
  void countsIdsFromZeroAndWarnsOfOneWayEdges() throws IOException {
    Graph graph = read("a;b\n0,5;1\n2;0\n", "0,1\n", GraphFiles.AS_THEY_ARE);
    assertThat(graph.nodes().ids()).containsExactly("0", "1");
    assertThat(graph.nodes().features().get(0).dense(2)).containsExactly(0.5f, 1);
    assertThat(graph.edges().has(0, 1)).isTrue();
    assertThat(graph.edges().has(1, 0)).isFalse();
    assertThat(notes.warnings).singleElement().asString().contains("--undirected");
  }

  @Test
  void undirectedJoinsEachPairOnce() throws IOException {
    Graph graph =
        read(
            ",id,x,label\n0,p,1,a\n1,q,2,b\n",
            "target,source\np,q\nq,p\np,q\n",
            new GraphFiles(Optional.empty(), true, List.of()));
    assertThat(graph.nodes().featureNames()).containsExactly("x");
    assertThat(graph.edges().count()).isEqualTo(2);
    assertThat(notes.warnings).isEmpty();
  }

  @Test
  void aChangedGraphIsMatchedByColumnName() throws IOException {
    read("B,id,extra,a\n2,p,9,1\n", "source,target\n", GraphFiles.AS_THEY_ARE);
    assertThat(
            GraphFiles.AS_THEY_ARE
                .read(folder, List.of("a", "b"), notes)
                .nodes()
                .features()
                .get(0)
                .dense(2))
        .containsExactly(1, 2);
  }

  @Test
  void refusesARepeatedNode() {
    assertThatThrownBy(() -> read("id,x\np,1\np,2\n", "source,target\n", GraphFiles.AS_THEY_ARE))
        .hasMessageContaining("nodes.csv line 3: node 'p' is listed twice");
  }

  @Test
  void readsWhatPandasAndNumpyWrite() throws IOException {
    Graph graph =
        read(
            ",x\n10,5\n0,6\n",
            "1.000000000000000000e+01 0.000000000000000000e+00\n",
            GraphFiles.AS_THEY_ARE);
    assertThat(graph.nodes().ids()).containsExactly("10", "0");
    assertThat(graph.edges().has(0, 1)).isTrue();
  }

  @Test
  void refusesWhatCouldBeReadTwoWays() {
    assertThatThrownBy(() -> read("x\n1\n2\n", "0,0,1\n1,1,0\n", GraphFiles.AS_THEY_ARE))
        .hasMessageContaining("transpose");
    assertThatThrownBy(() -> read("id\tx\n0\t1,234\n", "source,target\n", GraphFiles.AS_THEY_ARE))
        .hasMessageContainingAll("line 2", "'1,234'");
  }

  private Graph read(String nodes, String edges, GraphFiles files) throws IOException {
    Files.writeString(folder.resolve("nodes.csv"), nodes);
    Files.writeString(folder.resolve("edges.csv"), edges);
    return files.read(folder, notes);
  }
}
