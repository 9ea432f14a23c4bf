package dev.mutarank.app.internal.demo;

import dev.mutarank.app.demo.DemoFiles;
import dev.mutarank.app.http.HttpApi;
import dev.mutarank.app.http.Tokens;
import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Ports;
import dev.mutarank.app.internal.console.ScratchFolder;
import dev.mutarank.app.internal.console.Shutdown;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.DeviceOption;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.app.internal.serve.Service;
import dev.mutarank.app.internal.serve.ServiceSettings;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.queue.QueueView;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Train a model on the JDK's own classes, and find its mistakes through a real broker.")
public final class DemoCommand extends ConsoleCommand {

  @Option(names = "--exit", description = "End once the simulated labeler is done.")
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
  protected void run(Terminal terminal) throws InterruptedException, IOException {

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
                DemoLabeler.NEW_AREAS,
                compute,
                shutdown.interrupting(terminal));
      }
      ServiceSettings settings =
          new ServiceSettings(
              () -> Bundle.open(files.bundle()),
              scratch.path().resolve("state"),
              new Deployment("", KafkaOptions.DEFAULT_PREFIX, Map.of()),
              OptionalInt.of(Ports.preferring(KafkaOptions.DEFAULT_PORT)),
              new HttpApi.Settings(Ports.LOOPBACK, httpPort, Tokens.NONE, false),
              new PipelineSettings(
                  EnumSet.allOf(Role.class),
                  device.name,
                  Optional.empty(),
                  Duration.ZERO,
                  QueueSettings.DEFAULTS.with(true, DemoLabeler.AUDITS)),
              parts -> {});
      try (Service service = Service.start(settings, terminal)) {
        play(files, service, terminal, shutdown);
        if (!exit) {
          terminal.print("");
          terminal.print("Still serving. Label the rest yourself at %s, or run:", service.url());
          terminal.print(
              "  ./mutarank queue --bootstrap-servers %s", service.deployment().servers());
          terminal.print("Stop with Ctrl-C.");
          service.serveUntil(shutdown.requested());
        }
      }
    }
  }

  private static void play(DemoFiles files, Service service, Terminal terminal, Shutdown shutdown)
      throws InterruptedException {
    DemoLabeler labeler = DemoLabeler.of(files.truth());
    Deployment deployment = service.deployment();
    terminal.note(
        String.format(
            Locale.ROOT,
            "Streaming %,d classes through Kafka at %s",
            labeler.first().size(),
            deployment.servers()));
    DemoLabeler.send(labeler.first(), List.of(), deployment);
    DemoRanking.show(
        QueueView.snapshot(deployment).topUncollapsed(Integer.MAX_VALUE).stream()
            .map(Wire::toRanked)
            .toList(),
        files,
        terminal);
    labeler.play(service, terminal, shutdown.interrupting(Progress.SILENT));
  }
}
