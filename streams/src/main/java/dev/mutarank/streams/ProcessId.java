package dev.mutarank.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.files.AtomicFile;
import dev.mutarank.streams.kafka.Deployment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/**
 * Kafka Streams names its transactions by a random id in its state folder. If that is lost, the
 * dead process's open transaction holds every reader up until it times out. An id that follows from
 * the instance's name ends it at once.
 */
final class ProcessId {
  private static final String FILE = "kafka-streams-process-metadata";

  private ProcessId() {}

  static void seed(Deployment deployment, Instance instance) {
    Path file = instance.stateFolder().resolve(deployment.topologyGroup()).resolve(FILE);
    if (!Files.exists(file)) {
      UUID id = UUID.nameUUIDFromBytes(instance.name().getBytes(UTF_8));
      AtomicFile.write(file, out -> out.write(Json.bytes(Map.of("processId", id))));
    }
  }
}
