package dev.mutarank.app.internal.serve;

import dev.mutarank.app.internal.console.ServingCommand;
import dev.mutarank.app.internal.console.Shutdown;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.connectors.Peer;
import dev.mutarank.connectors.Relay;
import dev.mutarank.connectors.bridge.Bridge;
import dev.mutarank.connectors.bridge.Mapping;
import dev.mutarank.connectors.bridge.SchemaRegistry;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.log.internal.ModelScope;
import dev.mutarank.streams.log.internal.RunLog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "bridge",
    description =
        "Keep turning your own JSON, Avro or Protobuf topic into inputs or labels, by a mapping of field paths.")
public final class BridgeCommand extends ServingCommand {
  private static final String NO_REGISTRY = "none";
  private static final String CREDENTIALS = "SCHEMA_REGISTRY_AUTH";

  @Option(
      names = "--from",
      required = true,
      paramLabel = "TOPIC",
      description = "Your topic, on the same cluster. It is read from its start.")
  private String topic;

  @Option(
      names = "--mapping",
      required = true,
      paramLabel = "FILE",
      description = "JSON that says where the id and the features are, and what to drop.")
  private Path mappingFile;

  @Option(
      names = "--schema-registry",
      paramLabel = "URL",
      description =
          "For Confluent-framed records, or none to make dead letters of those. "
              + CREDENTIALS
              + " may hold user:password or a token.")
  private @Nullable String registry;

  @Mixin private KafkaOptions kafka;

  @Override
  protected void run(Terminal terminal) {
    Deployment deployment = kafka.deployment();
    ModelScope.enter(deployment.prefix());
    Mapping mapping = Mapping.read(mappingFile);
    String credentials = Objects.requireNonNullElse(System.getenv(CREDENTIALS), "").strip();
    Optional<Peer> peer =
        Optional.ofNullable(registry)
            .filter(url -> !url.equals(NO_REGISTRY))
            .map(url -> new Peer("--schema-registry", url, Peer.TIMEOUT));
    Bridge bridge =
        new Bridge(
            mapping,
            peer.map(one -> new SchemaRegistry(one, credentials)),
            NO_REGISTRY.equals(registry));
    try (Admin admin = deployment.admin()) {
      if (!deployment.await(admin.listTopics().names()).contains(topic)) {
        throw new BadInputException(
            "Kafka has no topic "
                + BadInputException.quote(topic)
                + " that this user may see; check --from");
      }
    }
    String group = deployment.prefix() + ".bridge-" + topic + "-" + mapping.target().suffix();
    try (Shutdown shutdown = new Shutdown();
        Relay relay =
            new Relay("bridge", topic, group, bridge, deployment, new SimpleMeterRegistry())) {
      RunLog log = new RunLog(deployment.prefix(), List.of("bridge"));
      log.started();
      terminal.print(
          "Bridging %s to %s. Stop with Ctrl-C.", topic, deployment.topic(mapping.target()));
      while (!shutdown.requested().isDone()) {
        relay.step();
      }
      log.stopped();
    } catch (KafkaException e) {
      throw deployment.explain(e);
    }
  }
}
