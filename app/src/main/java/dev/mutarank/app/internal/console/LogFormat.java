package dev.mutarank.app.internal.console;

/** How a serving process writes its log. */
public enum LogFormat {
  TEXT,
  JSON
}
