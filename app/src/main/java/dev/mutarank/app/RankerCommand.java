package dev.mutarank.app;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.streams.ranker.RankerTopic;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "ranker",
    description = "Manage the rankers of a running pipeline.",
    subcommands = RankerCommand.Publish.class)
final class RankerCommand {
  private RankerCommand() {}

  @Command(
      name = "publish",
      description =
          "Make a method the active ranker. The queue reorders, and no mutant runs again.")
  static final class Publish implements Runnable {
    @Spec private CommandSpec spec;

    @Option(
        names = "--bundle",
        required = true,
        paramLabel = "BUNDLE",
        description = "The bundle that the pipeline serves.")
    private Path bundle;

    @Option(
        names = "--method",
        required = true,
        paramLabel = "NAME",
        completionCandidates = Choices.MethodNames.class,
        description = "One of ${COMPLETION-CANDIDATES}.")
    private String method;

    @Mixin private KafkaOptions kafka;

    @Override
    public void run() {
      Terminal terminal = new Terminal(spec);
      try (Bundle opened = Bundle.open(bundle)) {
        int version =
            new RankerTopic(kafka.deployment(), opened.id())
                .publish(opened.ranker(method, terminal));
        terminal.print(
            "Published the %s ranker as version %d of bundle %s", method, version, opened.id());
        if (version == 1) {
          terminal.warn(
              "no pipeline has served this bundle here yet, so the queue will not change until one does");
        }
      }
    }
  }
}
