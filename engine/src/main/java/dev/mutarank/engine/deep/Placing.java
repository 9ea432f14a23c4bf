package dev.mutarank.engine.deep;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.novelty.Landmarks;
import dev.mutarank.engine.novelty.Nearest;
import dev.mutarank.engine.novelty.Surprise;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Places inputs among the labeled ones: their neighbours' votes and, in a model's own hidden layer,
 * their surprise.
 */
public final class Placing {
  /** A wider embedding is folded to this. */
  static final int WIDEST = 384;

  private Placing() {}

  public static Landmarks landmarks(List<Study.Example> examples) {
    return new Landmarks(
        examples.stream().map(one -> Vectors.folded(one.reading().embedding(), WIDEST)).toList(),
        examples.stream().mapToInt(one -> one.lesson().label()).toArray(),
        examples.stream().mapToInt(one -> Landmarks.tag(one.signature())).toArray());
  }

  /** Without {@code pooled} mutants, votes would go unused. */
  static <T> Map<Group, DeepRecipe.Runner<T>> groups(
      Medium<T> medium,
      Landmarks landmarks,
      DeepParts.Settings settings,
      boolean pooled,
      Compute compute) {
    Nearest nearest = new Nearest(landmarks, compute);
    Map<Group, DeepRecipe.Runner<T>> groups = new LinkedHashMap<>();
    if (pooled) {
      groups.put(
          new Group("similar", Group.Role.CONTEXT, "", 1),
          items -> nearest.votes(vectors(medium, items), tags(items), settings.classes().size()));
    }
    if (medium.embedsWithModel()) {
      Surprise surprise = new Surprise(landmarks, nearest);
      groups.put(
          Group.measures("surprise", Surprise.NAMES),
          items ->
              surprise.of(
                  vectors(medium, items),
                  Item.readings(medium, items).stream().mapToInt(settings::topClass).toArray(),
                  tags(items)));
    }
    return groups;
  }

  private static <T> List<float[]> vectors(Medium<T> medium, List<Item<T>> items) {
    return Item.readings(medium, items).stream()
        .map(one -> Vectors.folded(one.embedding(), WIDEST))
        .toList();
  }

  private static <T> int[] tags(List<Item<T>> items) {
    return items.stream().mapToInt(item -> Landmarks.tag(item.signature())).toArray();
  }
}
