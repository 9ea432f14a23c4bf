package dev.mutarank.connectors;

/** Another server is down, slow, busy, or refuses us. The work is to be kept and tried again. */
public final class PeerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public PeerException(String message) {
    super(message);
  }
}
