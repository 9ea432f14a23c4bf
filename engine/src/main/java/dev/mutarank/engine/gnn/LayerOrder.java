package dev.mutarank.engine.gnn;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Works out the order in which a model's layers run, from their shapes and then their names. */
final class LayerOrder {
  private LayerOrder() {}

  /** {@code byName} is in the order of the names. */
  static List<PygLayer> infer(List<PygLayer> byName) {
    List<PygLayer> plain = byName.stream().filter(layer -> !layer.isNorm()).toList();
    List<PygLayer> chain = new ArrayList<>(chainedByShape(plain).orElse(plain));
    List<PygLayer> norms = new ArrayList<>(byName.stream().filter(PygLayer::isNorm).toList());
    // A norm inside a module goes with that module's layers; the others follow whole modules.
    for (boolean inside : List.of(true, false)) {
      for (int i = 0; i < chain.size(); i++) {
        PygLayer before = chain.get(i);
        boolean free = !before.isNorm() && (i + 1 == chain.size() || !chain.get(i + 1).isNorm());
        boolean endsModule =
            i + 1 == chain.size() || !module(chain.get(i + 1)).equals(module(before));
        Optional<PygLayer> next =
            norms.stream()
                .filter(
                    norm ->
                        free
                            && norm.inputs() == before.layer().outputs()
                            && (inside ? module(norm).equals(module(before)) : endsModule))
                .findFirst();
        if (next.isPresent()) {
          norms.remove(next.get());
          chain.add(++i, next.get());
        }
      }
    }
    chain.addAll(0, norms);
    return chain;
  }

  /** The GINConv or MLP that a layer is part of, or else its own name. */
  static String module(PygLayer layer) {
    return layer.name().replaceFirst("\\.(nn|lins|norms)\\..*", "");
  }

  /** Orders layers so that each takes what the last gave. Names break ties. */
  private static Optional<List<PygLayer>> chainedByShape(List<PygLayer> byName) {
    for (PygLayer first : byName) {
      List<PygLayer> chain = new ArrayList<>(List.of(first));
      List<PygLayer> left = new ArrayList<>(byName);
      left.remove(first);
      while (!left.isEmpty()) {
        int width = chain.get(chain.size() - 1).layer().outputs();
        Optional<PygLayer> next =
            left.stream()
                .filter(layer -> layer.inputs() == width)
                .min(
                    Comparator.comparing(
                        layer ->
                            left.size() > 1
                                && left.stream()
                                    .noneMatch(
                                        after ->
                                            after != layer
                                                && after.inputs() == layer.layer().outputs())));
        if (next.isEmpty()) {
          break;
        }
        chain.add(next.get());
        left.remove(next.get());
      }
      if (left.isEmpty()) {
        return Optional.of(chain);
      }
    }
    return Optional.empty();
  }
}
