package dev.mutarank.app;

import dev.mutarank.engine.rank.Lane;
import picocli.CommandLine.Option;

/** The option that narrows a queue to one lane. */
final class LaneOption {
  @Option(
      names = "--lane",
      paramLabel = "LANE",
      description =
          "all (default), familiar, or unfamiliar: the inputs that are unlike the labeled ones.")
  Lane lane = Lane.ALL;
}
