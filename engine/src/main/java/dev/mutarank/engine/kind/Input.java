package dev.mutarank.engine.kind;

/**
 * Something that the model classified.
 *
 * @param data its content as JSON; a node needs none, since the graph holds it
 */
public record Input(String id, String data) {
  public static Input of(String id) {
    return new Input(id, "{}");
  }
}
