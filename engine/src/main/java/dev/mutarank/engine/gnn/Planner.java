package dev.mutarank.engine.gnn;

import dev.mutarank.engine.graph.Edges;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Builds a {@link Plan} backwards, from the answers to the features.
 *
 * <p>A row belongs to a mutant only where the mutant's added edges can have changed it. Every other
 * row is the unchanged graph's, and all mutants of the batch share it.
 */
final class Planner {
  private static final int UNCHANGED = -1;

  private final Edges edges;
  private final List<Rewiring> mutants;
  private final int hops;
  private final Fanout fanout;

  /** Added edges change degrees. Where layers read those, the change spreads one hop sooner. */
  private final int headStart;

  /**
   * Per node, where its unchanged row and its row in the current mutant probably are. An entry is
   * checked before use, so nothing is ever cleared. Hash maps made planning twice as slow.
   */
  private final int[] sharedRow;

  private final int[] ownRow;

  /** Per node, the number of the last search that reached it. */
  private final int[] reachedBy;

  private int searches;

  Planner(Edges edges, Architecture architecture, List<Rewiring> mutants, Fanout fanout) {
    this.fanout = fanout;
    this.edges = edges;
    this.mutants = mutants;
    this.hops = architecture.hops();
    sharedRow = new int[edges.nodes()];
    ownRow = new int[edges.nodes()];
    reachedBy = new int[edges.nodes()];
    this.headStart = architecture.layers().stream().anyMatch(Layer::readsSourceDegrees) ? 1 : 0;
  }

  Plan plan() {
    Rows rows = new Rows(hops);
    for (int i = 0; i < mutants.size(); i++) {
      rows.append(mutants.get(i).endpoints().length == 0 ? UNCHANGED : i, mutants.get(i).node());
    }
    Block[] blocks = new Block[hops];
    for (int hop = hops - 1; hop >= 0; hop--) {
      Rows sources = new Rows(hop);
      blocks[hop] = connect(rows, sources);
      rows = sources;
    }
    return new Plan(rows.nodes.toIntArray(), List.of(blocks));
  }

  private Block connect(Rows targets, Rows sources) {
    int count = targets.nodes.size();
    int[] self = new int[count];
    int[] loops = new int[count];
    int[] firstEdge = new int[count + 1];
    int[] unread = new int[count];
    // Unchanged rows go first, so that a pass over a whole graph keeps its row order.
    for (int row = 0; row < count; row++) {
      if (targets.owners.getInt(row) == UNCHANGED) {
        sources.rowOf(UNCHANGED, targets.nodes.getInt(row));
      }
    }
    EdgeList list = new EdgeList(sources);
    for (int row = 0; row < count; row++) {
      int mutant = targets.owners.getInt(row);
      int node = targets.nodes.getInt(row);
      self[row] = sources.rowOf(mutant, node);
      loops[row] = edges.loops(node);
      int[] read = fanout.of(edges.sources(node));
      unread[row] = edges.sources(node).length - read.length;
      list.add(mutant, read);
      if (mutant != UNCHANGED) {
        list.add(mutant, mutants.get(mutant).addedSources(node));
      }
      firstEdge[row + 1] = list.rows.size();
    }
    return new Block(
        sources.nodes.size(),
        self,
        loops,
        unread,
        firstEdge,
        list.rows.toIntArray(),
        list.degrees.toIntArray(),
        list.loops.toIntArray());
  }

  /** The nodes at most {@code radius} edges downstream of a mutant's added edges. */
  private IntPredicate downstream(Rewiring mutant, int radius) {
    int search = ++searches;
    IntArrayList reached = new IntArrayList(mutant.endpoints());
    reached.add(mutant.node());
    reached.forEach((int node) -> reachedBy[node] = search);
    for (int step = 0, next = 0; step < radius; step++) {
      for (int end = reached.size(); next < end; next++) {
        for (int target : edges.targets(reached.getInt(next))) {
          if (reachedBy[target] != search) {
            reachedBy[target] = search;
            reached.add(target);
          }
        }
      }
    }
    return node -> reachedBy[node] == search;
  }

  /** The edges of one block. */
  private final class EdgeList {
    final IntArrayList rows = new IntArrayList();
    final IntArrayList degrees = new IntArrayList();
    final IntArrayList loops = new IntArrayList();
    private final Rows sources;

    EdgeList(Rows sources) {
      this.sources = sources;
    }

    void add(int mutant, int[] sourceNodes) {
      for (int node : sourceNodes) {
        rows.add(sources.rowOf(mutant, node));
        degrees.add(
            edges.sources(node).length
                + (mutant == UNCHANGED ? 0 : mutants.get(mutant).addedDegree(node)));
        loops.add(edges.loops(node));
      }
    }
  }

  /**
   * The rows that exist after some hops. Each mutant asks for all its rows before the next does.
   */
  private final class Rows {
    final IntArrayList owners = new IntArrayList();
    final IntArrayList nodes = new IntArrayList();
    private final int hopsDone;

    private IntPredicate changed = node -> false;
    private int current = UNCHANGED;

    Rows(int hopsDone) {
      this.hopsDone = hopsDone;
    }

    int append(int owner, int node) {
      owners.add(owner);
      nodes.add(node);
      return nodes.size() - 1;
    }

    int rowOf(int mutant, int node) {
      if (mutant == UNCHANGED || hopsDone == 0) {
        return find(sharedRow, UNCHANGED, node);
      }
      if (mutant != current) {
        switchTo(mutant);
      }
      return changed.test(node) ? find(ownRow, mutant, node) : find(sharedRow, UNCHANGED, node);
    }

    private int find(int[] rows, int owner, int node) {
      int row = rows[node];
      if (row >= nodes.size() || nodes.getInt(row) != node || owners.getInt(row) != owner) {
        row = append(owner, node);
        rows[node] = row;
      }
      return row;
    }

    /** Past halfway, nearly every row that the answer needs is changed, and asking costs more. */
    private void switchTo(int mutant) {
      current = mutant;

      int radius = hopsDone - 1 + headStart;
      changed = radius >= hops - hopsDone ? node -> true : downstream(mutants.get(mutant), radius);
    }
  }
}
