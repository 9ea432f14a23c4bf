package dev.mutarank.app.internal.serve;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.app.internal.console.Logs;
import dev.mutarank.app.internal.console.Ports;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.streams.Instance;
import dev.mutarank.streams.kafka.Deployment;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What the models of a process share: its state folder, log and embedded broker. Kafka keeps
 * members, transactions and stores apart by their group, so one instance serves every prefix.
 */
record Premises(Instance instance, Optional<String> embeddedBroker) {

  static Premises open(ServiceSettings settings, Owned owned) {
    int port = settings.port();
    Ports.claim(settings.host(), port, "--port");
    if (port != 0 && settings.brokerPort().equals(OptionalInt.of(port))) {
      throw new BadInputException(
          "HTTP and the embedded broker cannot share port "
              + port
              + "; change --port or --broker-port");
    }
    Path folder = settings.stateFolder();
    StateFolder state = owned.add(StateFolder.open(folder, port));
    owned.add(Logs.toFile(folder));
    Optional<String> broker =
        settings.brokerPort().stream()
            .mapToObj(at -> owned.add(EmbeddedBroker.start(folder.resolve("broker"), at)).address())
            .findFirst();
    return new Premises(new Instance(state.instance(), folder.resolve("stores")), broker);
  }

  /** The deployment, on the embedded broker if there is one. */
  Deployment place(Deployment wanted) {
    return embeddedBroker.map(wanted::at).orElse(wanted);
  }
}
