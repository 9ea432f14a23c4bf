package dev.mutarank.engine.task.internal;

/**
 * What a model said of an input.
 *
 * @param probabilities per class or tag; empty where they are not known
 */
public record Answer(String text, float[] probabilities) {
  private static final float[] UNKNOWN = new float[0];

  public static Answer bare(String text) {
    return new Answer(text, UNKNOWN);
  }

  public boolean differsFrom(Answer other) {
    return !text.equals(other.text);
  }
}
