package dev.mutarank.engine.gnn;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.gnn.internal.Pooling;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads {@code [LAYER.]pool=VALUE}, which says how a classifier of whole graphs pools. */
final class PoolingSetting {
  private static final Pattern SETTING = Pattern.compile("(?:(.+)\\.)?pool=(.*)");

  private PoolingSetting() {}

  static boolean isOne(String setting) {
    return SETTING.matcher(setting).matches();
  }

  /** The last setting counts. Without one, the mean is taken after the last convolution. */
  static Pooling of(List<PygLayer> layers, List<String> settings) {
    Pooling pooling = new Pooling(firstOfHead(layers), Pooling.Readout.MEAN);
    for (String setting : settings) {
      Matcher parts = SETTING.matcher(setting);
      if (parts.matches()) {
        pooling =
            new Pooling(
                parts.group(1) == null ? pooling.before() : after(parts.group(1), layers),
                readout(parts.group(2)));
      }
    }
    return pooling;
  }

  /** A convolution's norm, and the network inside a GINConv, still work on single nodes. */
  private static int firstOfHead(List<PygLayer> layers) {
    int last = lastConvolution(layers);
    String module = LayerOrder.module(layers.get(last));
    int head = last + 1;
    while (head < layers.size()
        && (layers.get(head).isNorm() || LayerOrder.module(layers.get(head)).equals(module))) {
      head++;
    }
    return head;
  }

  private static int lastConvolution(List<PygLayer> layers) {
    return IntStream.range(0, layers.size())
        .filter(i -> layers.get(i).layer().hops() > 0)
        .max()
        .orElse(0);
  }

  private static int after(String name, List<PygLayer> layers) {
    List<String> names = layers.stream().map(PygLayer::name).toList();
    int last = lastConvolution(layers);
    if (names.indexOf(name) < last) {
      throw new BadInputException(
          "--set pools after %s, which is neither the last convolution nor a later layer; name one of %s"
              .formatted(quote(name), String.join(", ", names.subList(last, names.size()))));
    }
    return names.indexOf(name) + 1;
  }

  private static Pooling.Readout readout(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "mean" -> Pooling.Readout.MEAN;
      case "sum", "add" -> Pooling.Readout.SUM;
      case "max" -> Pooling.Readout.MAX;
      default ->
          throw new BadInputException("--set pool is " + quote(value) + "; use mean, sum or max");
    };
  }
}
