package dev.mutarank.app.internal.console;

import dev.mutarank.engine.BadInputException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Finds ports to listen on. */
public final class Ports {
  public static final String LOOPBACK = "127.0.0.1";

  private Ports() {}

  /**
   * Returns {@code port} if it is free, or any free one for 0. {@code option} names it in the
   * error.
   */
  public static int claim(String host, int port, String option) {
    try {
      return probe(host, port);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot listen on %s:%d (%s); stop what uses it, or choose another with %s"
              .formatted(host, port, e.getMessage(), option),
          e);
    }
  }

  /** Returns {@code port} if it is free on loopback, and otherwise any free one. */
  public static int preferring(int port) {
    try {
      return probe(LOOPBACK, port);
    } catch (IOException e) {
      return claim(LOOPBACK, 0, "--port");
    }
  }

  /** Any free port on loopback but {@code claimed}, on which nothing listens yet. */
  public static int otherThan(int claimed) {
    int port = preferring(0);
    return port == claimed ? otherThan(claimed) : port;
  }

  private static int probe(String host, int port) throws IOException {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(host, port));
      return socket.getLocalPort();
    }
  }
}
