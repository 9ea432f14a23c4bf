package dev.mutarank.engine.bundle.internal;

import dev.mutarank.engine.BadInputException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The providers on the class path. */
public final class Kinds {
  public static final List<KindProvider> ALL =
      ServiceLoader.load(KindProvider.class, Kinds.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private Kinds() {}

  /** The provider of a bundle's kind. */
  public static KindProvider named(String name) {
    return ALL.stream()
        .filter(provider -> provider.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "the bundle is for inputs of the kind %s; upgrade mutarank, or put the jar of that kind in lib/extra"
                        .formatted(BadInputException.quote(name))));
  }

  /**
   * The provider that fits the user's files best. If two fit equally well, the user must choose.
   */
  public static KindProvider detect(PrepareRequest request) {
    List<KindProvider> best =
        ALL.stream()
            .collect(
                Collectors.groupingBy(
                    one -> one.detect(request), TreeMap::new, Collectors.toList()))
            .lastEntry()
            .getValue();
    if (best.size() > 1) {
      throw new BadInputException(
          "%s could be of the kind %s; choose with --kind"
              .formatted(
                  request.data().path(),
                  String.join(" or ", best.stream().map(KindProvider::flag).toList())));
    }
    return best.get(0);
  }
}
