package dev.mutarank.app.internal.client;

import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.status.internal.Status;
import dev.mutarank.streams.status.internal.Status.Health;
import dev.mutarank.streams.status.internal.StatusReader;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "status",
    description =
        "Show a deployment's health, and what to do about it. Without --prefix, give each of several a line.",
    exitCodeList = {
      "0:All is well.",
      "1:An unexpected failure.",
      "2:A bad argument or file.",
      "3:Kafka did not answer, or has no such deployment.",
      "4:Inputs are scored, but something needs attention.",
      "5:Inputs are not scored."
    })
public final class StatusCommand implements Callable<Integer> {
  private static final int FORMAT = 1;

  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print the answer as JSON.")
  private boolean json;

  @Mixin private KafkaOptions kafka;

  private record Answer(int format, Health health, List<Status> deployments) {}

  @Override
  public Integer call() {
    Terminal terminal = new Terminal(spec);
    List<Status> all = Parallel.map(deployments(), StatusReader::read);
    Health worst = Health.worst(all.stream().map(Status::health));
    if (json) {
      terminal.json(Json.bytes(new Answer(FORMAT, worst, all)));
    } else if (all.size() == 1) {
      StatusScreen.printOne(all.get(0), terminal);
    } else {
      StatusScreen.printSeveral(all, terminal);
    }
    return switch (worst) {
      case OK -> 0;
      case ATTENTION -> 4;
      case DOWN -> 5;
    };
  }

  private List<Deployment> deployments() {
    Deployment named = kafka.deployment();
    List<String> prefixes = StatusReader.prefixes(named);
    if (prefixes.isEmpty()) {
      throw new KafkaUnavailableException(
          "Kafka at %s has no deployment that this user may see; start 'mutarank run' first"
              .formatted(named.servers()));
    }
    if (kafka.namesPrefix() && !prefixes.contains(named.prefix())) {
      throw new KafkaUnavailableException(
          "Kafka at %s has no deployment named %s; --prefix may be %s"
              .formatted(named.servers(), named.prefix(), String.join(", ", prefixes)));
    }
    return prefixes.stream()
        .filter(prefix -> !kafka.namesPrefix() || prefix.equals(named.prefix()))
        .map(prefix -> new Deployment(named.servers(), prefix, named.settings()))
        .toList();
  }
}
