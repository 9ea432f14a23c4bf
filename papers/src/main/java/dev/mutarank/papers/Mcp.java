package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Scorer;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Multiple-boundary clustering and prioritization: inputs are grouped by their top two classes, and
 * drawn from the groups in turn. A stream has no whole set to draw from, so an input's turn is the
 * one that it would get among the reference rows.
 */
final class Mcp extends PaperMethod {
  /** Per group, the reference rows' {@link #closeness}, ascending. */
  record Fitted(Map<String, double[]> groups) {}

  Mcp() {
    super(
        "mcp", "the closest calls of each pair of classes, in turn", Basis.CONFIDENCE, Score.ORDER);
  }

  static String group(Features features) {
    return features.answer() + "/" + Uncertainty.runnerUp(features);
  }

  /** The runner-up's probability over the answer's. */
  static double closeness(Features features) {
    return Math.min(
        1,
        features.probabilities()[Uncertainty.runnerUp(features)]
            / Math.max(Float.MIN_NORMAL, features.probabilities()[features.answer()]));
  }

  @Override
  public boolean appliesTo(Layout layout) {
    return PaperMethods.isDeep(layout);
  }

  @Override
  public byte[] fit(List<Labeled> rows, Layout layout, long seed, Progress progress) {
    Map<String, double[]> groups = new TreeMap<>();
    rows.stream()
        .map(Labeled::features)
        .collect(Collectors.groupingBy(Mcp::group))
        .forEach(
            (group, members) ->
                groups.put(group, members.stream().mapToDouble(Mcp::closeness).sorted().toArray()));
    return Json.bytes(new Fitted(groups));
  }

  @Override
  public Scorer load(byte[] parameters, Featurizer featurizer) throws IOException {
    Map<String, double[]> groups = Json.parse(parameters, Fitted.class).groups();
    return features -> {
      double[] group = groups.getOrDefault(group(features), new double[0]);
      int found = Arrays.binarySearch(group, closeness(features));
      int ahead = group.length - (found < 0 ? -found - 1 : found + 1);
      return 1 / (2 + ahead - closeness(features));
    };
  }
}
