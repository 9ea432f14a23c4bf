package dev.mutarank.engine.rank;

import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Layout;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the declared relations that an input breaks. */
public final class Violations {
  public static final String FAMILY = "relation";

  private final List<String> relations;
  private final int first;

  public Violations(Layout layout) {
    relations =
        layout.groups().stream()
            .filter(group -> group.role() == Group.Role.RELATIONS)
            .flatMap(group -> group.subjects().stream())
            .toList();
    first = Featurizer.namesOf(layout).indexOf(feature(0));
  }

  static String feature(int relation) {
    return FAMILY + "." + relation;
  }

  /** All relations, as the user wrote them. */
  public List<String> relations() {
    return relations;
  }

  public List<String> broken(Features features) {
    return relations.isEmpty()
        ? relations
        : IntStream.range(0, relations.size())
            .filter(i -> features.values()[first + i] > 0)
            .mapToObj(relations::get)
            .toList();
  }

  /** How far a probability moved the wrong way under the worst of them. */
  double worst(Features features) {
    return IntStream.range(0, relations.size())
        .mapToDouble(i -> features.values()[first + i])
        .max()
        .orElse(0);
  }
}
