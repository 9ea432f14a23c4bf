package dev.mutarank.app;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.demo.DemoFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.streams.Feed;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Backlog;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.queue.QueueView;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description =
        "Train a model on the JDK's own classes, and find its mistakes through a real broker.")
final class DemoCommand implements Callable<Integer> {
  private static final int SHOWN = 10;
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  @Spec private CommandSpec spec;

  @Option(names = "--exit", description = "End after the first ranking.")
  private boolean exit;

  @Option(
      names = "--port",
      paramLabel = "N",
      converter = Choices.Port.class,
      description = "The HTTP port. Default: 8080, or a free one if that is taken.")
  private @Nullable Integer port;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description =
          "Write the demo's graph, model, labels and bundle to this new folder, as examples.")
  private @Nullable Path keep;

  @Mixin private DeviceOption device;

  @Override
  public Integer call() throws InterruptedException, IOException {
    Terminal terminal = new Terminal(spec);
    int httpPort =
        port == null
            ? Ports.preferring(HttpApi.DEFAULT_PORT)
            : Ports.claim(Ports.LOOPBACK, port, "--port");
    try (Shutdown shutdown = new Shutdown();
        ScratchFolder scratch = new ScratchFolder()) {
      DemoFiles files;
      try (Compute compute = device.open()) {
        files =
            DemoFiles.create(
                keep == null ? scratch.path().resolve("files") : keep,
                Set.of(),
                compute,
                shutdown.interrupting(terminal));
      }
      ServiceSettings settings =
          new ServiceSettings(
              files.bundle(),
              scratch.path().resolve("state"),
              new Deployment("", Service.DEFAULT_PREFIX, Map.of()),
              OptionalInt.of(Ports.preferring(EmbeddedBroker.DEFAULT_PORT)),
              Ports.LOOPBACK,
              httpPort,
              new PipelineSettings(
                  EnumSet.allOf(Role.class),
                  device.name,
                  Optional.empty(),
                  PipelineSettings.PROMOTE_EVERY,
                  QueueSettings.DEFAULTS));
      try (Service service = Service.start(settings, terminal)) {
        show(stream(files, service.deployment(), terminal), files, terminal);
        if (!exit) {
          terminal.print("");
          terminal.print("Still serving. Open %s/queue, or run:", service.url());
          terminal.print(
              "  ./mutarank queue --bootstrap-servers %s", service.deployment().servers());
          terminal.print("Stop with Ctrl-C.");
          service.serveUntil(shutdown.requested());
        }
      }
    }
    return 0;
  }

  private static List<Ranked> stream(DemoFiles files, Deployment deployment, Terminal terminal)
      throws InterruptedException {
    terminal.note(
        String.format(
            Locale.ROOT,
            "Streaming %,d classes through Kafka at %s",
            files.truth().size(),
            deployment.servers()));
    Feed.send(
        deployment, files.truth().keySet().stream().map(Input::of).toList(), List.of(), terminal);
    try (Backlog backlog = new Backlog(deployment)) {
      if (!backlog.awaitDrained(PATIENCE)) {
        throw new KafkaUnavailableException(
            "the pipeline did not finish within "
                + PATIENCE.toMinutes()
                + " minutes; check that the machine has memory and disk to spare");
      }
    }
    return QueueView.snapshot(deployment).top(Integer.MAX_VALUE).stream()
        .map(Wire::toRanked)
        .toList();
  }

  private static void show(List<Ranked> queue, DemoFiles files, Terminal terminal) {
    List<List<String>> head =
        new ArrayList<>(List.of(List.of("rank", "class", "score", "model says", "truth", "why")));
    queue.stream()
        .limit(SHOWN)
        .forEach(
            line ->
                head.add(
                    List.of(
                        String.valueOf(head.size()),
                        line.id().substring(line.id().lastIndexOf('.') + 1),
                        String.format(Locale.ROOT, "%.3f", line.score()),
                        line.predicted(),
                        requireNonNull(files.truth().get(line.id())),
                        line.reason().split(";", 2)[0])));
    terminal.print("");
    terminal.print("The head of the labeling queue:");
    terminal.table(head, Set.of(0, 2));

    Predicate<Ranked> wrong = line -> !line.predicted().equals(files.truth().get(line.id()));
    long mistakes = queue.stream().filter(wrong).count();
    int budget = queue.size() / 10;
    Stream<Ranked> byConfidence =
        queue.stream().sorted(Comparator.comparing(line -> files.confidence().get(line.id())));
    terminal.print("");
    terminal.print(
        "The model is wrong on %,d of %,d classes. Labeling the first 10%% (%,d) finds:",
        mistakes, queue.size(), budget);
    terminal.table(
        List.of(
            found("mutarank", queue.stream().limit(budget).filter(wrong).count(), mistakes),
            found(
                "the model's own confidence",
                byConfidence.limit(budget).filter(wrong).count(),
                mistakes),
            found(
                "random order, on average",
                Math.round((double) mistakes * budget / queue.size()),
                mistakes)),
        Set.of(1, 2));
  }

  private static List<String> found(String order, long found, long mistakes) {
    return List.of(
        order, found + " mistakes", Math.round(100.0 * found / Math.max(1, mistakes)) + "%");
  }
}
