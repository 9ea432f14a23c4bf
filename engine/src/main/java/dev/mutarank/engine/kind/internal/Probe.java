package dev.mutarank.engine.kind.internal;

import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Group;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * One measurement of a batch of inputs: the model, a stack of mutants, signals from labels, the
 * detector of unfamiliar inputs, or declared relations. It gives numbers, and never votes.
 *
 * @param <T> a decoded input
 */
public interface Probe<T> {
  /** What it is called, and what its numbers mean. */
  Group group();

  /** Each input's numbers, in order. They do not depend on what else is in the batch. */
  List<float[]> run(List<T> batch);

  /** Adds what it has learned to a bundle, if it serves any kind and so is stored by none. */
  default void save(ArchiveWriter archive) throws IOException {}

  static <T> Probe<T> of(Group group, Function<List<T>, List<float[]>> run) {
    return new Probe<>() {
      @Override
      public Group group() {
        return group;
      }

      @Override
      public List<float[]> run(List<T> batch) {
        return run.apply(batch);
      }
    };
  }
}
