package dev.mutarank.engine.rank;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.internal.Registries;
import dev.mutarank.engine.rank.internal.LiveRanker;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The one registry of ranking methods, for files and streams alike. */
public final class Methods {
  public static final String DEFAULT = "default";
  public static final String POOLED = "pooled";
  public static final String CONFIDENCE = "least-confidence";

  public static final String RELATIONS = "relations";

  private static final List<Method> ALL =
      Stream.concat(
              builtIn().stream(),
              ServiceLoader.load(MethodProvider.class).stream()
                  .flatMap(provider -> provider.get().methods().stream()))
          .toList();

  private Methods() {}

  public static List<Method> all() {
    return ALL;
  }

  /** One of {@link #all}, or the method of the rankers that live labels teach. */
  public static Method named(String name) {
    return name.equals(LiveRanker.METHOD.name())
        ? LiveRanker.METHOD
        : Registries.find(
            ALL, Method::name, name, "there is no method " + BadInputException.quote(name));
  }

  private static List<Method> builtIn() {
    return List.of(
        new BoostedPool(true),
        new BoostedPool(false),
        new ViolationsFirst(),
        new Formula(
            CONFIDENCE,
            "one minus the model's probability of its answer",
            Method.Basis.CONFIDENCE,
            true,
            Features::doubt));
  }
}
