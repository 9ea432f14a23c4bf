package dev.mutarank.app.http;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.graph.internal.Drawing;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.tensor.Compute;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Shows images, texts, sequences, whole graphs and edges. The model is loaded, on the CPU, when the
 * first is asked for. Thread-safe.
 */
final class Viewer implements AutoCloseable {
  private final Bundle bundle;
  private final Compute compute = new Compute("cpu");
  private @Nullable Kind<?> kind;
  private Optional<KindProvider.Drawer> drawer = Optional.empty();
  private boolean closed;

  Viewer(Bundle bundle) {
    this.bundle = bundle;
  }

  /** Empty for an input that is shown by its fields. */
  synchronized Optional<View> of(Input input, List<Integer> classes) {
    if (!bundle.hasViews()) {
      return Optional.empty();
    }
    // The server outlasts a failed model, and a late request must not touch freed memory.
    if (closed) {
      throw new Refusal(HttpStatus.SERVICE_UNAVAILABLE, "the model has stopped; try again");
    }
    if (kind == null) {
      kind = bundle.kind(compute);
    }
    try {
      return Optional.of(kind.view(input, classes));
    } catch (BadInputException e) {
      return Optional.of(new View("It cannot be shown: " + e.getMessage(), List.of()));
    }
  }

  /** Empty for an input that is not drawn. {@code labelOf} gives an empty text for no label. */
  Optional<Drawing> drawing(Input input, UnaryOperator<String> labelOf) {
    try {
      return drawer().map(one -> one.draw(input, labelOf));
    } catch (BadInputException e) {
      return Optional.of(
          new Drawing("It cannot be shown: " + e.getMessage(), List.of(), List.of()));
    }
  }

  private synchronized Optional<KindProvider.Drawer> drawer() {
    drawer = drawer.or(bundle::drawer);
    return drawer;
  }

  @Override
  public synchronized void close() {
    closed = true;
    compute.close();
  }
}
