package dev.mutarank.app.internal.console;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that speaks to the user through a {@link Terminal}, and fails by throwing. */
public abstract class ConsoleCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  protected abstract void run(Terminal terminal) throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    run(new Terminal(spec));
    return 0;
  }
}
