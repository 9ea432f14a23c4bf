package dev.mutarank.engine.bundle;

import dev.mutarank.engine.graph.GraphFiles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Which inputs to run a bundle on.
 *
 * @param inputs a list of ids or a changed graph; without it, all that have no label
 * @param wanted narrows those by id
 */
public record Selection(Optional<Path> inputs, GraphFiles graph, Predicate<String> wanted) {
  public static final Selection UNLABELED =
      new Selection(Optional.empty(), GraphFiles.AS_THEY_ARE, id -> true);
}
