package dev.mutarank.app.internal.demo;

import static java.util.Objects.requireNonNull;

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
import dev.mutarank.app.internal.serve.ModelSettings;
import dev.mutarank.app.internal.serve.Service;
import dev.mutarank.app.internal.serve.ServiceSettings;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.PipelineSettings;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Train a model on the JDK's own classes, and find its mistakes through a real broker.")
public final class DemoCommand extends ConsoleCommand {

  private static final int SHOWN = 5;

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
      DemoCurve curve;
      try (Compute compute = device.open()) {
        files =
            DemoFiles.create(
                keep == null ? scratch.path().resolve("files") : keep,
                DemoLabeler.NEW_AREAS,
                compute,
                shutdown.interrupting(terminal));
        try (Bundle bundle = Bundle.open(files.bundle())) {
          curve =
              new DemoCurve(
                  bundle,
                  bundle.features(
                      Selection.UNLABELED, compute, shutdown.interrupting(Progress.SILENT)),
                  files.truth());
        }
      }
      ServiceSettings settings =
          new ServiceSettings(
              scratch.path().resolve("state"),
              OptionalInt.of(Ports.preferring(KafkaOptions.DEFAULT_PORT)),
              Ports.LOOPBACK,
              httpPort,
              Tokens.NONE);
      ModelSettings model =
          new ModelSettings(
              () -> Bundle.open(files.bundle()),
              new Deployment("", KafkaOptions.DEFAULT_PREFIX, Map.of()),
              false,
              DemoTeam.CONSOLE,
              new PipelineSettings(
                  EnumSet.allOf(Role.class),
                  device.name,
                  Optional.empty(),
                  PipelineSettings.PROMOTE_EVERY,
                  QueueSettings.DEFAULTS.with(false, DemoLabeler.AUDITS)),
              parts -> {});
      try (Service service = Service.start(settings, model, onlyWarnings(terminal));
          Bundle bundle = Bundle.open(files.bundle())) {
        terminal.note("Streaming through Kafka at " + service.deployment().servers());
        DemoLabeler.of(files.truth())
            .play(service, bundle, curve, terminal, shutdown.interrupting(Progress.SILENT));
        showHead(service.pipeline().queue().top(SHOWN), files.truth(), terminal);
        if (!exit) {
          new DemoTeam(service.pipeline(), service.deployment(), files.truth()).play();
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

  /** The trainer's notes would break up the table of rounds. */
  private static Progress onlyWarnings(Terminal terminal) {
    return new Progress() {
      @Override
      public void warn(String message) {
        terminal.warn(message);
      }
    };
  }

  private static void showHead(List<Priority> head, Map<String, String> truth, Terminal terminal) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("class", "score", "model says", "truth", "why")));
    for (Priority item : head) {
      rows.add(
          List.of(
              item.id().substring(item.id().lastIndexOf('.') + 1),
              String.format(Locale.ROOT, "%.3f", item.score()),
              item.predicted(),
              requireNonNull(truth.get(item.id())),
              item.reason().split(";", 2)[0]));
    }
    terminal.print("");
    terminal.print("The head of the queue that is left:");
    terminal.table(rows, Set.of(1));
  }
}
