package dev.mutarank.app.internal.serve;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.http.HttpApi;
import dev.mutarank.app.http.Tokens;
import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.Ports;
import dev.mutarank.app.internal.console.ServingCommand;
import dev.mutarank.app.internal.console.Shutdown;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.DeviceOption;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.log.internal.ModelScope;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    description =
        "Serve bundles from Kafka. Without --bootstrap-servers, start an embedded broker.")
public final class RunCommand extends ServingCommand {

  @Spec private CommandSpec spec;

  @Option(
      names = "--bundle",
      required = true,
      paramLabel = "[NAME=]BUNDLE",
      description =
          "A bundle from 'prepare'. Repeat it with names for many models, each under the prefix NAME and at /NAME/.")
  private List<String> bundles = List.of();

  @Option(
      names = "--for",
      paramLabel = "NAME:OPTION[=VALUE]",
      description = "An option for one named model, such as fraud:threshold=0.3.")
  private List<String> particular = List.of();

  @Mixin private KafkaOptions kafka;

  @Option(
      names = "--roles",
      paramLabel = "ROLE",
      split = ",",
      description = "Any of topology, worker, trainer and api. Default: all.")
  private Set<Role> roles = EnumSet.allOf(Role.class);

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description = "Holds state stores, logs and the embedded broker's data. Default: .mutarank.")
  private Path stateFolder = Path.of(".mutarank");

  @Option(
      names = "--port",
      paramLabel = "N",
      converter = Choices.Port.class,
      description = "The HTTP port; 0 takes a free one. Default: 8080.")
  private int port = HttpApi.DEFAULT_PORT;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address that HTTP listens on. Default: 127.0.0.1.")
  private String host = Ports.LOOPBACK;

  @Option(
      names = "--broker-port",
      paramLabel = "N",
      converter = Choices.Port.class,
      description = "The embedded broker's port; 0 takes a free one. Default: 9092.")
  private int brokerPort = KafkaOptions.DEFAULT_PORT;

  @Option(
      names = "--tokens",
      paramLabel = "FILE",
      description =
          "Who may use the API, as name,token,role. Off loopback, labeling and webhooks need it.")
  private @Nullable Path tokens;

  @Option(
      names = "--no-create-topics",
      description = "Only check the topics; 'topics --print' lists them.")
  private boolean checkTopicsOnly;

  @Mixin private ModelOptions options;
  @Mixin private DeviceOption device;

  @Override
  protected void run(Terminal terminal) throws InterruptedException {
    if (!kafka.namesServers() && !roles.contains(Role.TOPOLOGY)) {
      throw new BadInputException(
          "without the topology role there is nothing to do on an embedded broker; name the pipeline's with --bootstrap-servers");
    }
    List<NamedBundle> named = NamedBundle.parse(bundles);
    if (named.isEmpty()) {
      serveAtRoot(Path.of(bundles.get(0)), terminal);
    } else {
      serveByName(named, terminal);
    }
  }

  private void serveAtRoot(Path bundle, Terminal terminal) throws InterruptedException {
    if (!particular.isEmpty()) {
      throw new BadInputException(
          "--for needs named bundles; give the option itself, or write --bundle NAME=FILE");
    }
    ModelScope.enter(kafka.deployment().prefix());
    ModelSettings model =
        options.settings(
            bundle, kafka.deployment(), shared(QueueSettings.DEFAULTS.maxPending()), terminal);
    try (Shutdown shutdown = new Shutdown();
        Service service = Service.start(settings(), model, terminal)) {
      announce(bundle.toString(), service.deployment().servers(), service.url(), terminal);
      service.serveUntil(shutdown.requested());
    }
  }

  private void serveByName(List<NamedBundle> named, Terminal terminal) throws InterruptedException {
    Deployment cluster = kafka.deployment();
    if (kafka.namesPrefix()) {
      throw new BadInputException(
          "a named bundle's prefix is its name, so --prefix has no meaning; leave it out");
    }
    Map<String, ModelOptions> chosen =
        OptionsByModel.of(named.stream().map(NamedBundle::name).toList(), spec, particular);
    HeapShare heap = new HeapShare(Runtime.getRuntime().maxMemory(), named.size());
    List<ModelSettings> models =
        named.stream()
            .map(
                one ->
                    one.settings(
                        requireNonNull(chosen.get(one.name())),
                        cluster,
                        shared(heap.defaultPending()),
                        terminal))
            .toList();
    if (roles.contains(Role.TOPOLOGY)) {
      heap.warning(models, chosen.values()).ifPresent(terminal::warn);
    }
    try (Shutdown shutdown = new Shutdown();
        Fleet fleet = Fleet.start(settings(), models, terminal)) {
      List<String> serving = fleet.awaitStarts(shutdown.requested());
      if (!shutdown.requested().isDone()) {
        announce(String.join(", ", serving), fleet.servers(), fleet.url(), terminal);
        fleet.serveUntil(shutdown.requested());
      }
    }
  }

  private ServiceSettings settings() {
    return new ServiceSettings(
        stateFolder,
        kafka.namesServers() ? OptionalInt.empty() : OptionalInt.of(brokerPort),
        host,
        port,
        tokens == null ? Tokens.NONE : Tokens.read(tokens));
  }

  private ModelOptions.Shared shared(int defaultPending) {
    return new ModelOptions.Shared(
        roles,
        device.name,
        !checkTopicsOnly,
        defaultPending,
        Runtime.getRuntime().availableProcessors() / bundles.size());
  }

  private static void announce(String served, String servers, String url, Terminal terminal) {
    terminal.print("Serving %s. Kafka: %s. HTTP: %s. Stop with Ctrl-C.", served, servers, url);
  }
}
