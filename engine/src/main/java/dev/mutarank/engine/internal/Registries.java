package dev.mutarank.engine.internal;

import dev.mutarank.engine.BadInputException;
import java.util.List;
import java.util.function.Function;

/** Finds recipes, methods and selectors by name, among ours and those of other modules. */
public final class Registries {
  private Registries() {}

  /** The one of that name. Otherwise the error starts with {@code missing}, and lists them all. */
  public static <T> T find(List<T> all, Function<T, String> nameOf, String name, String missing) {
    List<String> names = all.stream().map(nameOf).toList();
    if (!names.contains(name)) {
      throw new BadInputException(missing + "; use one of " + String.join(", ", names));
    }
    return all.get(names.indexOf(name));
  }
}
