package dev.mutarank.engine.node;

import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.GraphUpdate;
import dev.mutarank.engine.graph.GraphUpdates;
import dev.mutarank.engine.graph.LiveGraph;
import dev.mutarank.engine.kind.Surroundings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells which nodes an update can reach: those within the widest receptive field of any network,
 * and those whose structure mutants join them to a node that it reaches. The graph is read only
 * once the first update comes.
 */
public final class NodeSurroundings implements Surroundings {
  private static final int LABEL_HOPS = 2;

  private final ArchiveReader archive;
  private final Map<String, Long> disturbed = new ConcurrentHashMap<>();
  private final Map<String, Long> disturbedEndpoints = new ConcurrentHashMap<>();

  /** Each with the time until which it is barred. */
  private final Map<String, Long> removed = new ConcurrentHashMap<>();

  private @Nullable GraphUpdates updates;
  private @Nullable Set<String> firstIds;
  private volatile @Nullable Followed followed;

  private record Followed(
      LiveGraph graph,
      StructureMutants structure,
      Set<String> endpoints,
      int modelHops,
      int hops) {}

  public NodeSurroundings(ArchiveReader archive) {
    this.archive = archive;
  }

  @Override
  public synchronized List<Change> check(String update) {
    if (updates == null) {
      updates = new GraphUpdates(NodeParts.readNames(archive).features());
    }
    return updates.check(update).stream()
        .filter(
            one ->
                one.nodes().stream()
                    .allMatch(id -> removed.getOrDefault(id, 0L) < System.currentTimeMillis()))
        .map(one -> new Change(one.key(), one.json()))
        .toList();
  }

  @Override
  public Optional<Change> label(String id, String label) {
    return Optional.of(new NodeLabel(id, label).toChange());
  }

  @Override
  public void follow(List<Logged> changes) {
    if (changes.isEmpty()) {
      return;
    }
    Followed state = followed == null ? start() : followed;
    followed = state;
    Map<Integer, Long> touched = new HashMap<>();
    Map<Integer, Long> labeled = new HashMap<>();
    for (Logged change : changes) {
      GraphUpdate update = GraphUpdates.stored(change.json());
      Map<Integer, Long> reach =
          NodeLabel.of(update, change.json()).isPresent() ? labeled : touched;
      state.graph().apply(update, node -> reach.put(node, change.offset()));
      if (update instanceof GraphUpdate.RemoveNode node) {
        removed.merge(node.id(), node.barredUntil(), Math::max);
      } else if (update instanceof GraphUpdate.PutNode node) {
        removed.remove(node.id());
      }
    }
    spread(touched, state.hops(), state.modelHops(), state);
    spread(labeled, LABEL_HOPS, 0, state);
  }

  @Override
  public long changedAt(String id) {
    long latest = disturbed.getOrDefault(id, -1L);
    Followed state = followed;
    if (state != null && !disturbedEndpoints.isEmpty()) {
      for (List<String> endpoints : state.structure().draw(id)) {
        for (String endpoint : endpoints) {
          latest = Math.max(latest, disturbedEndpoints.getOrDefault(endpoint, -1L));
        }
      }
    }
    return latest;
  }

  @Override
  public boolean isRemoved(String id) {
    return removed.containsKey(id);
  }

  @Override
  public synchronized boolean startedWith(String id) {
    if (firstIds == null) {
      firstIds = Set.copyOf(NodeParts.readNames(archive).ids());
    }
    return firstIds.contains(id);
  }

  private Followed start() {
    NodeParts parts = NodeParts.read(archive);
    int modelHops = parts.model().architecture().hops();
    int hops =
        parts.stacks().stream()
            .mapToInt(stack -> stack.architecture().hops())
            .reduce(Math.max(modelHops, LABEL_HOPS), Math::max);
    return new Followed(
        new LiveGraph(parts.graph()),
        parts.structure(),
        Set.copyOf(parts.settings().endpoints()),
        modelHops,
        hops);
  }

  /** Hands each offset on, a hop at a time. An endpoint is one hop from the node that drew it. */
  private void spread(Map<Integer, Long> touched, int hops, int modelHops, Followed state) {
    Map<Integer, Long> reached = new HashMap<>(touched);
    Map<Integer, Long> front = touched;
    for (int hop = 0; hop <= hops; hop++) {
      for (Map.Entry<Integer, Long> node : front.entrySet()) {
        String id = state.graph().ids().get(node.getKey());
        disturbed.merge(id, node.getValue(), Math::max);
        if (hop < modelHops && state.endpoints().contains(id)) {
          disturbedEndpoints.merge(id, node.getValue(), Math::max);
        }
      }
      front = hop < hops ? advance(front, reached, state.graph().links()) : Map.of();
    }
  }

  private static Map<Integer, Long> advance(
      Map<Integer, Long> front, Map<Integer, Long> reached, Edges links) {
    Map<Integer, Long> next = new HashMap<>();
    front.forEach(
        (node, offset) -> {
          for (int neighbour : links.targets(node)) {
            if (reached.getOrDefault(neighbour, -1L) < offset) {
              reached.put(neighbour, offset);
              next.put(neighbour, offset);
            }
          }
        });
    return next;
  }
}
