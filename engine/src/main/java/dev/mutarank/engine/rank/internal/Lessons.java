package dev.mutarank.engine.rank.internal;

import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Scorer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Live labels as examples for live mutants, oldest first.
 *
 * @param examples one per label
 * @param classes the model's, then the commonest others, then one for the rest
 * @param origin the labeled inputs' median time, so that a stray one costs the others no digits
 */
record Lessons(
    List<LiveLabel> labels,
    List<Example> examples,
    List<Example> reference,
    List<String> classes,
    double origin,
    boolean hasSupport) {
  private static final int MOST_NEW_CLASSES = 20;
  private static final String ANY_OTHER = "a new class";

  /** A tree has about this many leaves at most, so that a ranker stays small and quick. */
  private static final int MOST_SPLITS = 400;

  static Lessons of(
      List<LiveLabel> labels,
      List<Example> reference,
      List<String> modelClasses,
      Scorer first,
      boolean hasSupport) {
    List<String> classes = withNewClasses(modelClasses, labels);
    Map<String, Integer> numbers =
        IntStream.range(0, classes.size())
            .boxed()
            .collect(Collectors.toMap(classes::get, c -> c, Math::min));
    double[] times =
        labels.stream()
            .mapToDouble(label -> label.features().time())
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    double origin = times.length == 0 ? 0 : times[times.length / 2];
    List<Example> examples = new ArrayList<>();
    for (LiveLabel label : labels) {
      Features input = label.features();
      examples.add(
          new Example(
              input.vector(),
              LiveMutants.age(input.time(), origin),
              numbers.getOrDefault(label.label(), classes.size() - 1),
              input.answer(),
              input.rival(),
              (float) first.score(input)));
    }
    return new Lessons(labels, examples, reference, classes, origin, hasSupport);
  }

  /**
   * Fits so many trees on the first {@code count} labels.
   *
   * @param coarseness how many times larger than usual the leaves are
   */
  LiveMutants fit(Recipe recipe, int count, int trees, int coarseness, SplittableRandom random) {
    List<Example> all = new ArrayList<>(examples.subList(0, count));
    if (recipe == Recipe.WITH_REFERENCE) {
      all.addAll(reference);
    }
    int smallestSplit = coarseness * Math.max(recipe.smallestSplit(), all.size() / MOST_SPLITS);
    TreeGrower grower = new TreeGrower(all, classes.size(), smallestSplit, random);
    return new LiveMutants(
        classes,
        all.get(0).vector().length,
        hasSupport,
        origin,
        Stream.generate(grower::grow).limit(trees).toList());
  }

  private static List<String> withNewClasses(List<String> modelClasses, List<LiveLabel> labels) {
    Map<String, Long> counts =
        labels.stream()
            .collect(Collectors.groupingBy(LiveLabel::label, TreeMap::new, Collectors.counting()));
    modelClasses.forEach(counts::remove);
    List<String> classes = new ArrayList<>(modelClasses);
    counts.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(MOST_NEW_CLASSES)
        .forEach(label -> classes.add(label.getKey()));
    classes.add(ANY_OTHER);
    return classes;
  }
}
