package dev.mutarank.engine.gnn;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Applies settings that tensors do not reveal, written as {@code [LAYER.]KEY=VALUE}. */
final class LayerSettings {
  private static final Pattern SETTING = Pattern.compile("(?:(.+)\\.)?(\\w+)=(.+)");
  private static final String KNOWN =
      "add_self_loops (GCN, GAT), normalize (GCN, SAGE, TAG), improved (GCN), negative_slope and concat (GAT), aggr (SAGE, GraphConv), activation";
  private static final String ACTIVATION = "activation";

  private LayerSettings() {}

  /** The layers after each setting is applied to the named layer, or to all that have it. */
  static List<Layer> apply(List<PygLayer> found, List<String> settings) {
    List<Layer> layers = new ArrayList<>(found.stream().map(PygLayer::layer).toList());
    for (String setting : settings) {
      Matcher parts = SETTING.matcher(setting);
      boolean used = false;
      for (int i = 0; i < layers.size() && parts.matches(); i++) {
        if (parts.group(1) == null || parts.group(1).equals(found.get(i).name())) {
          Optional<Layer> changed =
              parts.group(2).equals(ACTIVATION)
                  ? Optional.of(layers.get(i))
                  : change(layers.get(i), found.get(i).inputs(), parts.group(2), parts.group(3));
          layers.set(i, changed.orElse(layers.get(i)));
          used |= changed.isPresent();
        }
      }
      if (!used) {
        throw new BadInputException(
            "--set %s fits no layer; write [LAYER.]KEY=VALUE with a layer of %s and one of: %s"
                .formatted(quote(setting), found.stream().map(PygLayer::name).toList(), KNOWN));
      }
    }
    return layers;
  }

  /**
   * By a layer's number, the activation after it where that is not the usual one. None comes before
   * a norm.
   */
  static Map<Integer, Activation> activations(
      List<PygLayer> found, List<String> settings, Activation usual) {
    Map<Integer, Activation> after = new TreeMap<>();
    IntStream.range(1, found.size())
        .filter(i -> found.get(i).isNorm())
        .forEach(i -> after.put(i - 1, Activation.NONE));
    String[] names =
        Arrays.stream(Activation.values())
            .map(one -> one.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toArray(String[]::new);
    for (String setting : settings) {
      Matcher parts = SETTING.matcher(setting);
      if (parts.matches() && parts.group(2).equals(ACTIVATION)) {
        Activation chosen =
            List.of(Activation.values())
                .get(oneOf(ACTIVATION, parts.group(3).replace('_', '-'), names));
        IntStream.range(0, found.size() - 1)
            .filter(i -> parts.group(1) == null || parts.group(1).equals(found.get(i).name()))
            .forEach(i -> after.put(i, chosen));
      }
    }
    after.values().removeIf(usual::equals);
    return after;
  }

  /** The layer as PyTorch Geometric would construct it. */
  static String describe(Layer layer, int inputs) {
    String sizes = "(" + inputs + ", " + layer.width();
    if (layer instanceof Layer.Gcn gcn) {
      return "GCNConv%s, add_self_loops=%s, normalize=%s, improved=%s)"
          .formatted(sizes, gcn.selfLoops(), gcn.normalize(), gcn.improved());
    } else if (layer instanceof Layer.Gat gat) {
      return "GATConv%s, heads=%s, concat=%s, add_self_loops=%s, negative_slope=%s)"
          .formatted(sizes, gat.heads(), gat.concat(), gat.selfLoops(), gat.negativeSlope());
    } else if (layer instanceof Layer.Sage sage) {
      return "SAGEConv%s, aggr=%s, normalize=%s)"
          .formatted(sizes, sage.mean() ? "mean" : "sum", sage.normalize());
    } else if (layer instanceof Layer.Max max) {
      return "SAGEConv%s, aggr=max, normalize=%s)".formatted(sizes, max.normalize());
    } else if (layer instanceof Layer.Norm norm) {
      return (norm.perNode() ? "LayerNorm(" : "BatchNorm(") + norm.width() + ")";
    } else if (layer instanceof Layer.Tag tag) {
      return "TAGConv%s, K=%s, normalize=%s)".formatted(sizes, tag.hops(), tag.normalize());
    }
    return "Linear" + sizes + ")";
  }

  private static Optional<Layer> change(Layer layer, int inputs, String key, String value) {
    Layer changed = null;
    if (layer instanceof Layer.Gcn l) {
      changed =
          switch (key) {
            case "add_self_loops" ->
                new Layer.Gcn(l.width(), l.bias(), flag(key, value), l.normalize(), l.improved());
            case "normalize" ->
                new Layer.Gcn(l.width(), l.bias(), l.selfLoops(), flag(key, value), l.improved());
            case "improved" ->
                new Layer.Gcn(l.width(), l.bias(), l.selfLoops(), l.normalize(), flag(key, value));
            default -> null;
          };
    } else if (layer instanceof Layer.Gat l) {
      changed =
          switch (key) {
            case "add_self_loops" ->
                new Layer.Gat(
                    l.width(),
                    l.bias(),
                    flag(key, value),
                    l.heads(),
                    l.concat(),
                    l.negativeSlope());
            case "negative_slope" ->
                new Layer.Gat(
                    l.width(), l.bias(), l.selfLoops(), l.heads(), l.concat(), slope(value));
            // A bias's length already tells whether heads are concatenated.
            case "concat" ->
                l.bias() && l.heads() > 1
                    ? null
                    : new Layer.Gat(
                        l.width(),
                        l.bias(),
                        l.selfLoops(),
                        l.heads(),
                        flag(key, value),
                        l.negativeSlope());
            default -> null;
          };
    } else if (layer instanceof Layer.Sage l) {
      changed =
          switch (key) {
            case "normalize" ->
                new Layer.Sage(l.width(), l.bias(), flag(key, value), l.mean(), l.rootWeight());
            case "aggr" -> {
              int chosen = oneOf(key, value, "mean", "sum", "add", "max");
              yield chosen == 3
                  ? new Layer.Max(inputs, l.width(), l.bias(), l.normalize(), l.rootWeight())
                  : new Layer.Sage(l.width(), l.bias(), l.normalize(), chosen == 0, l.rootWeight());
            }
            default -> null;
          };
    } else if (layer instanceof Layer.Max l && key.equals("normalize")) {
      changed = new Layer.Max(l.inputs(), l.width(), l.bias(), flag(key, value), l.rootWeight());
    } else if (layer instanceof Layer.Tag l && key.equals("normalize")) {
      changed = new Layer.Tag(l.width(), l.bias(), flag(key, value), l.hops());
    }
    return Optional.ofNullable(changed);
  }

  private static boolean flag(String key, String value) {
    return oneOf(key, value, "true", "false") == 0;
  }

  private static int oneOf(String key, String value, String... choices) {
    int index = List.of(choices).indexOf(value.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new BadInputException(
          "--set %s is %s; use %s".formatted(key, quote(value), String.join(" or ", choices)));
    }
    return index;
  }

  private static float slope(String value) {
    if (!value.matches("\\d{0,3}\\.?\\d{1,9}")) {
      throw new BadInputException(
          "--set negative_slope is " + quote(value) + "; use a number such as 0.2");
    }
    return Float.parseFloat(value);
  }
}
