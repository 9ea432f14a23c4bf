package dev.mutarank.app.internal.console;

import java.util.logging.LogManager;

/** Keeps logging while the JVM shuts down. The JDK's own drops every handler as soon as it does. */
public final class LastingLogManager extends LogManager {
  @Override
  public void reset() {}
}
