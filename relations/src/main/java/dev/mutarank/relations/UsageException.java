package dev.mutarank.relations;

/** A fault that the user can fix. The message is one line: what is wrong, where, and the fix. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UsageException(String message) {
    super(message);
  }

  UsageException(String message, Throwable cause) {
    super(message, cause);
  }
}
