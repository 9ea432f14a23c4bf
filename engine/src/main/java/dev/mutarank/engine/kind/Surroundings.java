package dev.mutarank.engine.kind;

import dev.mutarank.engine.BadInputException;
import java.util.List;
import java.util.Optional;

/**
 * What inputs are scored against besides their own content, and which may change while they wait:
 * for a node, its graph. It tells whose scores a change outdates, and runs no model. One thread may
 * call {@link #follow} while others call the rest.
 */
public interface Surroundings {
  /** For inputs that stand alone. */
  Surroundings NONE =
      new Surroundings() {
        @Override
        public List<Change> check(String update) {
          throw new BadInputException(
              "the bundle has no graph to update; send inputs to the inputs topic");
        }

        @Override
        public void follow(List<Logged> changes) {}

        @Override
        public long changedAt(String id) {
          return -1;
        }

        @Override
        public boolean isRemoved(String id) {
          return false;
        }

        @Override
        public boolean startedWith(String id) {
          return false;
        }
      };

  /** A checked update. Of those with one key, a log need keep only the latest. */
  record Change(String key, String json) {}

  /** A change with its place in the log. */
  record Logged(long offset, String json) {}

  /**
   * Turns a user's update into changes for the log; into none if it names an erased input.
   *
   * @throws BadInputException if it is not one
   */
  List<Change> check(String update);

  /** The change that a live label makes, if it informs other inputs. An empty one takes it back. */
  default Optional<Change> label(String id, String label) {
    return Optional.empty();
  }

  /** Takes the log's next changes, in order. */
  void follow(List<Logged> changes);

  /** The offset of the last change that may alter the input's outcomes, or -1. */
  long changedAt(String id);

  boolean isRemoved(String id);

  /** Whether the bundle itself holds the input. */
  boolean startedWith(String id);
}
