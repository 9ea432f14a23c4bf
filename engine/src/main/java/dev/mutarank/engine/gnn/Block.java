package dev.mutarank.engine.gnn;

import dev.mutarank.engine.graph.Edges;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One hop of message passing: which source rows each target row reads.
 *
 * <p>A row is a node's state, in the graph as it is or in one mutant of it. Degrees are counted in
 * that whole graph, not in the block, so a part gives the same numbers as a full pass.
 *
 * @param sourceRows how many rows the hop reads
 * @param self per target, the source row of the same node
 * @param loops per target, how many self loops its node has
 * @param unread per target, how many of its edges the {@link Fanout} left out
 * @param firstEdge per target, where its edges start; one more entry marks the end
 * @param source per edge, its source row; self loops are not listed
 * @param sourceDegree per edge, how many edges other than self loops enter its source
 * @param sourceLoops per edge, how many self loops its source has
 */
record Block(
    int sourceRows,
    int[] self,
    int[] loops,
    int[] unread,
    int[] firstEdge,
    int[] source,
    int[] sourceDegree,
    int[] sourceLoops) {

  /** Every node and edge, with the nodes as rows. */
  static Block whole(Edges edges) {
    int[] nodes = IntStream.range(0, edges.nodes()).toArray();
    int[] degrees = Arrays.stream(nodes).map(node -> edges.sources(node).length).toArray();
    int[] loops = Arrays.stream(nodes).map(edges::loops).toArray();
    int[] firstEdge = new int[nodes.length + 1];
    System.arraycopy(degrees, 0, firstEdge, 1, nodes.length);
    Arrays.parallelPrefix(firstEdge, Math::addExact);
    int[] source = new int[firstEdge[nodes.length]];
    for (int node : nodes) {
      System.arraycopy(edges.sources(node), 0, source, firstEdge[node], degrees[node]);
    }
    return new Block(
        nodes.length,
        nodes,
        loops,
        new int[nodes.length],
        firstEdge,
        source,
        picked(degrees, source),
        picked(loops, source));
  }

  private static int[] picked(int[] values, int[] places) {
    int[] picked = new int[places.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = values[places[i]];
    }
    return picked;
  }

  int targetRows() {
    return self.length;
  }

  int degree(int target) {
    return firstEdge[target + 1] - firstEdge[target];
  }

  /** Rows plus edges, which is what a pass through the block costs. */
  int size() {
    return self.length + source.length;
  }

  boolean keepsRowOrder() {
    return sourceRows == self.length
        && IntStream.range(0, sourceRows).allMatch(row -> self[row] == row);
  }
}
