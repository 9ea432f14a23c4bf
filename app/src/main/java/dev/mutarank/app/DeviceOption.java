package dev.mutarank.app;

import dev.mutarank.engine.tensor.Compute;
import picocli.CommandLine.Option;

/** The option that chooses where mutants run. */
final class DeviceOption {
  @Option(names = "--device", paramLabel = "DEVICE", description = "auto (default), cpu or gpu:N.")
  String name = "auto";

  Compute open() {
    return new Compute(name);
  }
}
