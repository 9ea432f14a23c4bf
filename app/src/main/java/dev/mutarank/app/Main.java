package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.app.internal.console.Logs;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;

/** Starts the command line. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Logs.toConsole();
    PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true);
    PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
    System.exit(Mutarank.execute(out, err, arguments));
  }
}
