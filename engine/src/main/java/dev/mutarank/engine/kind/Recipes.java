package dev.mutarank.engine.kind;

import dev.mutarank.engine.BadInputException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a recipe among a kind's own and those that other modules offer as services. */
public final class Recipes {
  private Recipes() {}

  public static <R> R named(String name, R builtIn, Class<R> service, Function<R, String> nameOf) {
    List<R> all =
        Stream.concat(
                Stream.of(builtIn),
                ServiceLoader.load(service).stream().map(ServiceLoader.Provider::get))
            .toList();
    return all.stream()
        .filter(recipe -> nameOf.apply(recipe).equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "there is no recipe %s; use one of %s"
                        .formatted(
                            BadInputException.quote(name),
                            all.stream().map(nameOf).collect(Collectors.joining(", ")))));
  }
}
