package dev.mutarank.engine.kind;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.internal.Registries;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Function;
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
    return Registries.find(
        all, nameOf, name, "there is no recipe " + BadInputException.quote(name));
  }
}
