package dev.mutarank.app.internal.serve;

import dev.mutarank.app.http.internal.ConsoleSettings;
import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.options.PolicyOptions;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} in which one model may differ from another. */
final class ModelOptions {
  @Option(
      names = "--method",
      paramLabel = "NAME",
      completionCandidates = Choices.MethodNames.class,
      description = "Start by publishing and pinning this method: ${COMPLETION-CANDIDATES}.")
  private @Nullable String method;

  @Option(
      names = "--force-bundle",
      description =
          "Serve the bundle even if it cannot read the pending inputs. They become dead letters.")
  private boolean forceBundle;

  @Mixin private ConnectorOptions connectors;
  @Mixin private QueueOptions queue;
  @Mixin private ConsoleOptions console;
  @Mixin private PolicyOptions policy;

  @Option(
      names = "--promote-every",
      paramLabel = "TIME",
      description = "The least time between two rankers. Default: 10m.")
  private Duration promoteEvery = PipelineSettings.PROMOTE_EVERY;

  /** What the process decides for all its models. */
  record Shared(
      Set<Role> roles, String device, boolean createTopics, int defaultPending, int coresEach) {
    /** A process with every role needs no other, so its partitions only have to use its cores. */
    int defaultPartitions() {
      int usual = QueueSettings.DEFAULTS.partitions();
      return roles.containsAll(EnumSet.allOf(Role.class))
          ? Math.max(1, Math.min(usual, coresEach))
          : usual;
    }
  }

  /** Checks the options, and reads the files that they name but the bundle. */
  ModelSettings settings(Path bundle, Deployment deployment, Shared shared, Progress progress) {
    Optional<String> first = Optional.ofNullable(method);
    first.ifPresent(Methods::named);
    ConsoleSettings shown = console.settings(progress);
    PipelineSettings pipeline =
        new PipelineSettings(
            shared.roles(),
            shared.device(),
            first,
            promoteEvery,
            queue.settings(shared),
            shared.createTopics(),
            forceBundle);
    ServedModel.Extras connect = connectors.checked(shared.roles());
    return new ModelSettings(
        () -> Bundle.open(bundle, policy::over),
        deployment,
        connectors.receivesKserve(),
        shown,
        pipeline,
        parts -> {
          queue.warnIfIgnored(parts.pipeline().topics().partitions(), progress);
          connect.start(parts);
        });
  }

  Optional<String> studioProject() {
    return connectors.studioProject();
  }

  boolean namesMaxPending() {
    return queue.namesMaxPending();
  }
}
