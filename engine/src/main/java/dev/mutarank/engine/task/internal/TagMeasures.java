package dev.mutarank.engine.task.internal;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** F1 of each tag and of all, and the wrong tags per input. */
final class TagMeasures {
  private TagMeasures() {}

  static Measures of(List<Checked> checked) {
    Map<String, Double> hits = new HashMap<>();
    Map<String, Double> mentions = new TreeMap<>();
    for (Checked one : checked) {
      Set<String> said = TagList.ofStored(one.answer().text());
      Set<String> truth = TagList.ofStored(one.label());
      Stream.concat(said.stream(), truth.stream())
          .forEach(tag -> mentions.merge(tag, one.weight(), Double::sum));
      said.stream()
          .filter(truth::contains)
          .forEach(tag -> hits.merge(tag, 2 * one.weight(), Double::sum));
    }
    Map<String, Double> byTag = new LinkedHashMap<>();
    mentions.forEach((tag, count) -> byTag.put(tag, hits.getOrDefault(tag, 0.0) / count));
    Map<String, Double> figures = new LinkedHashMap<>();
    if (!byTag.isEmpty()) {
      figures.put("microF1", sum(hits) / sum(mentions));
      figures.put("macroF1", sum(byTag) / byTag.size());
    }
    figures.put(
        "wrongTags",
        Math.max(0, sum(mentions) - sum(hits))
            / checked.stream().mapToDouble(Checked::weight).sum());
    return new Measures("a right answer has every tag right", figures, List.of(), byTag);
  }

  private static double sum(Map<String, Double> byTag) {
    return byTag.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
