package dev.mutarank.app.internal.options;

import dev.mutarank.engine.tensor.Compute;
import picocli.CommandLine.Option;

/** The option that chooses where mutants run. */
public final class DeviceOption {
  @Option(names = "--device", paramLabel = "DEVICE", description = "auto (default), cpu or gpu:N.")
  public String name = "auto";

  public Compute open() {
    return new Compute(name);
  }
}
