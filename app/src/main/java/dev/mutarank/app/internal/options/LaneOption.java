package dev.mutarank.app.internal.options;

import dev.mutarank.engine.rank.Lane;
import picocli.CommandLine.Option;

/** The option that narrows a queue to one lane. */
public final class LaneOption {
  @Option(
      names = "--lane",
      paramLabel = "LANE",
      description =
          "all (default), familiar, or unfamiliar: the inputs that are unlike the labeled ones.")
  public Lane lane = Lane.ALL;
}
