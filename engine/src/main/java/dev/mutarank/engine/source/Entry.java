package dev.mutarank.engine.source;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Input;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One input of a {@link Source}, before it is read.
 *
 * @param data reads its content as JSON, and may throw {@link BadInputException}
 * @param fault turns a problem into an error that says where the input stands
 */
public record Entry(String id, Supplier<String> data, Function<String, BadInputException> fault) {
  /**
   * What {@code take} makes of the input; empty where a fault in reading or taking it went to
   * {@code onFault}.
   */
  public <T> Optional<T> read(Function<Input, T> take, Consumer<BadInputException> onFault) {
    try {
      return Optional.of(take.apply(new Input(id, data.get())));
    } catch (BadInputException e) {
      onFault.accept(fault.apply(String.valueOf(e.getMessage())));
      return Optional.empty();
    }
  }
}
