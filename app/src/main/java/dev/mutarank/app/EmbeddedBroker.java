package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.app.internal.console.Ports;
import dev.mutarank.engine.BadInputException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real one-node Kafka cluster inside this JVM, on loopback. */
public final class EmbeddedBroker implements AutoCloseable {

  private static final String CONTROLLER = "CONTROLLER";

  private final KafkaRaftServer server;
  private final String address;

  private EmbeddedBroker(KafkaRaftServer server, String address) {
    this.server = server;
    this.address = address;
  }

  /** Starts the broker on the data in {@code folder}, which is formatted on first use. */
  public static EmbeddedBroker start(Path folder, int port) {
    return start(folder, port, Map.of());
  }

  /** As above, with other settings. The clients' listener is named CLIENTS. */
  static EmbeddedBroker start(Path folder, int port, Map<String, String> settings) {
    if (folder.toAbsolutePath().toString().contains(",")) {
      throw new BadInputException(
          "the embedded broker cannot use "
              + folder.toAbsolutePath()
              + ", whose path has a comma; choose another --state-dir");
    }
    int clients = Ports.claim(Ports.LOOPBACK, port, "--broker-port");
    String address = Ports.LOOPBACK + ":" + clients;
    String controller = Ports.LOOPBACK + ":" + Ports.otherThan(clients);
    String data = folder.toAbsolutePath().toString();
    if (!Files.exists(folder.resolve("meta.properties"))) {
      format(data);
    }
    Properties config = new Properties();
    config.putAll(
        Map.ofEntries(
            Map.entry("process.roles", "broker,controller"),
            Map.entry("node.id", "1"),
            Map.entry("log.dirs", data),
            Map.entry("listeners", "CLIENTS://" + address + "," + CONTROLLER + "://" + controller),
            Map.entry("controller.listener.names", CONTROLLER),
            Map.entry("inter.broker.listener.name", "CLIENTS"),
            Map.entry("listener.security.protocol.map", "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT"),
            Map.entry("controller.quorum.voters", "1@" + controller),
            Map.entry("num.network.threads", "2"),
            Map.entry("num.io.threads", "4"),
            // The controller otherwise writes an empty record to disk twice a second.
            Map.entry("metadata.max.idle.interval.ms", "0"),
            Map.entry("auto.create.topics.enable", "false"),
            Map.entry("group.initial.rebalance.delay.ms", "0"),
            Map.entry("log.cleaner.dedupe.buffer.size", String.valueOf(32 << 20)),
            // Kafka's own topics and its check of retention are sized for large clusters.
            Map.entry("log.retention.check.interval.ms", "30000"),
            Map.entry("offsets.topic.segment.bytes", String.valueOf(8 << 20)),
            Map.entry("transaction.state.log.segment.bytes", String.valueOf(8 << 20)),
            Map.entry("offsets.topic.replication.factor", "1"),
            Map.entry("offsets.topic.num.partitions", "1"),
            Map.entry("transaction.state.log.replication.factor", "1"),
            Map.entry("transaction.state.log.min.isr", "1"),
            Map.entry("transaction.state.log.num.partitions", "1")));
    config.putAll(settings);
    KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
    server.startup();
    return new EmbeddedBroker(server, address);
  }

  public String address() {
    return address;
  }

  private static void format(String data) {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setClusterId(Uuid.randomUuid().toString())
          .setNodeId(1)
          .setControllerListenerName(CONTROLLER)
          .setDirectories(List.of(data))
          .setMetadataLogDirectory(data)
          .run();
    } catch (Exception e) {
      throw new BadInputException(
          "cannot set up the embedded broker in "
              + data
              + ": "
              + e.getMessage()
              + "; choose another --state-dir",
          e);
    }
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
