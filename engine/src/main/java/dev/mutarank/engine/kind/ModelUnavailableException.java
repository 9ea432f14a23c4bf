package dev.mutarank.engine.kind;

/** A model's server did not answer. That is no fault of any input, so they should wait for it. */
public final class ModelUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ModelUnavailableException(String message) {
    super(message);
  }
}
