package dev.mutarank.engine.node;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Recipes;
import dev.mutarank.engine.tensor.Compute;

/**
 * Chooses the mutants of a graph model, and the method that ranks by them. Other modules add theirs
 * as services.
 */
public interface NodeRecipe {

  /** The value of {@code --recipe}. */
  String name();

  MutantPlan plan(NodeSubject subject, Compute compute, Progress progress);

  static NodeRecipe named(String name) {
    return Recipes.named(name, new DefaultNodeRecipe(), NodeRecipe.class, NodeRecipe::name);
  }
}
