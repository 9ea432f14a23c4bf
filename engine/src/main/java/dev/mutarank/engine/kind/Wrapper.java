package dev.mutarank.engine.kind;

import dev.mutarank.engine.archive.ArchiveWriter;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A kind that adds to another, and leaves the rest to it.
 *
 * @param <T> its own decoded input
 * @param <W> the other kind's
 */
public abstract class Wrapper<T, W> implements Kind<T> {
  private final Kind<W> wrapped;
  private final Function<T, W> unwrap;

  protected Wrapper(Kind<W> wrapped, Function<T, W> unwrap) {
    this.wrapped = wrapped;
    this.unwrap = unwrap;
  }

  @Override
  public String name() {
    return wrapped.name();
  }

  @Override
  public Layout layout() {
    return wrapped.layout();
  }

  @Override
  public boolean hasModel() {
    return wrapped.hasModel();
  }

  @Override
  public String device() {
    return wrapped.device();
  }

  @Override
  public int batchSize() {
    return wrapped.batchSize();
  }

  @Override
  public long signature(T input) {
    return wrapped.signature(unwrap.apply(input));
  }

  @Override
  public List<float[]> embed(List<T> inputs) {
    return wrapped.embed(inputs.stream().map(unwrap).toList());
  }

  @Override
  public List<float[]> vectors(List<T> inputs) {
    return wrapped.vectors(inputs.stream().map(unwrap).toList());
  }

  @Override
  public View view(Input input, List<Integer> classes) {
    return wrapped.view(input, classes);
  }

  @Override
  public void follow(List<Surroundings.Logged> changes) {
    wrapped.follow(changes);
  }

  @Override
  public List<Input> unlabeled() {
    return wrapped.unlabeled();
  }

  @Override
  public Set<String> labeledIds() {
    return wrapped.labeledIds();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    wrapped.save(archive);
  }
}
