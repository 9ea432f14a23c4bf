package dev.mutarank.engine.node;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.tensor.Compute;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the mutants of a graph model, and the method that ranks by them. Other modules add theirs
 * as services.
 */
public interface NodeRecipe {

  /** The value of {@code --recipe}. */
  String name();

  MutantPlan plan(NodeSubject subject, Compute compute, Progress progress);

  static NodeRecipe named(String name) {
    List<NodeRecipe> all =
        Stream.concat(
                Stream.of(new DefaultNodeRecipe()),
                ServiceLoader.load(NodeRecipe.class).stream().map(ServiceLoader.Provider::get))
            .toList();
    return all.stream()
        .filter(recipe -> recipe.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "there is no recipe %s; use one of %s"
                        .formatted(
                            BadInputException.quote(name),
                            all.stream().map(NodeRecipe::name).collect(Collectors.joining(", ")))));
  }
}
