package dev.mutarank.app.internal.client;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.schemas.avro.RankerRecord;
import dev.mutarank.streams.internal.Reranking;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.ranker.RankerTopic;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ranker",
    description =
        "List, teach, pin and roll back the rankers of a running pipeline. A change reorders the queue, and no mutant runs again.",
    subcommands = {
      RankerCommand.ListVersions.class,
      RankerCommand.Learn.class,
      RankerCommand.Publish.class,
      RankerCommand.Pin.class,
      RankerCommand.Unpin.class,
      RankerCommand.Rollback.class
    })
public final class RankerCommand {
  private RankerCommand() {}

  /** Makes a change, and then shows the versions. */
  private abstract static class Change extends ConsoleCommand {

    @Option(
        names = "--bundle",
        required = true,
        paramLabel = "BUNDLE",
        description = "The bundle that the pipeline serves.")
    private Path bundle;

    @Mixin KafkaOptions kafka;

    abstract void apply(RankerTopic rankers, Bundle opened, Progress progress)
        throws InterruptedException;

    @Override
    protected void run(Terminal terminal) throws InterruptedException {

      try (Bundle opened = Bundle.open(bundle);
          RankerTopic rankers = new RankerTopic(kafka.deployment(), opened.id())) {
        if (rankers.versions().isEmpty()) {
          throw new BadInputException(
              "no pipeline here has served "
                  + bundle
                  + " with the trainer role; check --bundle and --prefix");
        }
        apply(rankers, opened, terminal);
        terminal.table(rows(rankers), Set.of(0));
        rankers.lastContest().ifPresent(last -> terminal.print("Last contest, %s", last));
      }
    }

    private static List<List<String>> rows(RankerTopic rankers) {
      RankerPointer pointer = rankers.pointer();
      List<List<String>> rows =
          new ArrayList<>(List.of(List.of("version", "state", "method", "created", "note")));
      for (Map.Entry<Integer, RankerRecord> version : rankers.versions().entrySet()) {
        RankerRecord ranker = version.getValue();
        String held = pointer.getPinned() ? "pinned" : "active";
        String state = version.getKey() == pointer.getVersion() ? held : "";
        String created = Instant.ofEpochSecond(ranker.getCreatedAt() / 1000).toString();
        rows.add(
            List.of("" + version.getKey(), state, ranker.getMethod(), created, ranker.getNote()));
      }
      return rows;
    }
  }

  @Command(name = "list", description = "Show every version, and which is active.")
  static final class ListVersions extends Change {
    @Override
    void apply(RankerTopic rankers, Bundle opened, Progress progress) {}
  }

  @Command(
      name = "learn",
      description = "Learn from the labels so far, and return once the queue is re-ranked.")
  static final class Learn extends Change {
    @Option(
        names = "--wait",
        paramLabel = "TIME",
        description =
            "How long to wait for each of the labels, the trainer and the new scores. Default: 2m.")
    private Duration patience = Duration.ofMinutes(2);

    @Override
    void apply(RankerTopic rankers, Bundle opened, Progress progress) throws InterruptedException {
      WaitOption.awaitPipeline(kafka.deployment(), patience, progress);
      progress.note("Waiting for the trainer that serves bundle " + opened.id());
      if (!rankers.learn(patience)) {
        throw new KafkaUnavailableException(
            "no trainer of this bundle answered; check --bundle, start 'mutarank run' with the trainer role, or raise --wait");
      }
      if (!Reranking.await(
          kafka.deployment(), opened.id(), rankers.pointer().getVersion(), patience)) {
        throw new KafkaUnavailableException(
            "the trainer is done, but the queue is not re-ranked yet; check that a topology and a worker are running, or raise --wait");
      }
    }
  }

  @Command(name = "publish", description = "Add a method as a new version, and pin it.")
  static final class Publish extends Change {
    @Option(
        names = "--method",
        required = true,
        paramLabel = "NAME",
        completionCandidates = Choices.MethodNames.class,
        description = "One of ${COMPLETION-CANDIDATES}.")
    private String method;

    @Override
    void apply(RankerTopic rankers, Bundle opened, Progress progress) {
      rankers.publish(opened.ranker(method, progress), 0, "fitted on the bundle's labels", true);
    }
  }

  @Command(name = "pin", description = "Hold a version, so that the trainer does not replace it.")
  static final class Pin extends Change {
    @Parameters(
        arity = "0..1",
        paramLabel = "VERSION",
        converter = Choices.Positive.class,
        description = "Default: the active one.")
    private @Nullable Integer version;

    @Override
    void apply(RankerTopic rankers, Bundle opened, Progress progress) {
      rankers.activate(version == null ? rankers.pointer().getVersion() : version, true);
    }
  }

  @Command(name = "unpin", description = "Let the trainer replace the active version again.")
  static final class Unpin extends Change {
    @Override
    void apply(RankerTopic rankers, Bundle opened, Progress progress) {
      rankers.activate(rankers.pointer().getVersion(), false);
    }
  }

  @Command(name = "rollback", description = "Pin the version before the active one.")
  static final class Rollback extends Change {
    @Override
    void apply(RankerTopic rankers, Bundle opened, Progress progress) {
      Integer earlier = rankers.versions().lowerKey(rankers.pointer().getVersion());
      if (earlier == null) {
        throw new BadInputException(
            "the active ranker is the first version, so there is none to roll back to");
      }
      rankers.activate(earlier, true);
    }
  }
}
