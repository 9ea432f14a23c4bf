package dev.mutarank.streams.kafka;

/** Kafka did not answer, or refused. The message is one line with the cause and the fix. */
public final class KafkaUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public KafkaUnavailableException(String message) {
    super(message);
  }

  public KafkaUnavailableException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Whether a request that {@link Deployment#await} waited for failed with this type. */
  public boolean isCausedBy(Class<? extends Throwable> type) {
    return getCause() != null && type.isInstance(getCause().getCause());
  }
}
