package dev.mutarank.engine.gnn;

import dev.mutarank.engine.graph.Edges;
import java.util.Collections;
import java.util.List;

/**
 * What a forward pass must compute to answer for some nodes, and nothing else.
 *
 * @param inputNodes the nodes whose features the first hop reads, one per source row
 * @param blocks one per hop; the last one's targets are the answers, in the order asked
 */
record Plan(int[] inputNodes, List<Block> blocks) {

  /** The plan for {@code nodes} in the graph as it is: the union of their receptive fields. */
  static Plan of(Edges edges, Architecture architecture, int[] nodes) {
    return of(edges, architecture, Rewiring.none(nodes), Fanout.ALL);
  }

  /** The plan for each mutant's node in that mutant's graph. */
  static Plan of(Edges edges, Architecture architecture, List<Rewiring> mutants, Fanout fanout) {
    return new Planner(edges, architecture, mutants, fanout).plan();
  }

  /** The plan for every node, in order. */
  static Plan whole(Edges edges, Architecture architecture) {
    Block all = Block.whole(edges);
    return new Plan(all.self(), Collections.nCopies(architecture.hops(), all));
  }

  long size() {
    return inputNodes.length + blocks.stream().mapToLong(Block::size).sum();
  }

  /** The size of the largest block, which decides how much memory a pass needs. */
  long largestStep() {
    return Math.max(inputNodes.length, blocks.stream().mapToLong(Block::size).max().orElse(0));
  }
}
