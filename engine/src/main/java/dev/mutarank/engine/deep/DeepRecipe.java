package dev.mutarank.engine.deep;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Recipes;
import dev.mutarank.engine.novelty.Landmarks;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.Map;

/**
 * Chooses the model mutants for images, texts and sequences, and the method that ranks by them.
 * Other modules add theirs as services.
 */
public interface DeepRecipe {
  /** Gives one group's scores or measures for each input. */
  @FunctionalInterface
  interface Runner<T> {
    List<float[]> run(List<Item<T>> items);
  }

  /** The value of {@code --recipe}. */
  String name();

  /**
   * Adds its weights, and any {@link Landmarks}, to {@code learned}, and names the bundle's first
   * method.
   */
  <T> String train(
      Study<T> study, Map<String, Tensor> learned, long seed, Compute compute, Progress progress);

  /** Its groups, in order. */
  <T> Map<Group, Runner<T>> load(Medium<T> medium, DeepParts parts, Compute compute);

  static DeepRecipe named(String name) {
    return Recipes.named(name, new DefaultDeepRecipe(), DeepRecipe.class, DeepRecipe::name);
  }
}
