package dev.mutarank.app.internal.client;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.streams.QueueSettings;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Requirements;
import dev.mutarank.streams.kafka.internal.TopicPolicy;
import dev.mutarank.streams.kafka.internal.TopicState;
import dev.mutarank.streams.topology.RankingTopology;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "topics",
    description =
        "Check a deployment's topics and their settings, or list the topics and rights that it needs.")
public final class TopicsCommand extends ConsoleCommand {

  @Option(
      names = "--print",
      description = "Print the Kafka commands that create them. It contacts no broker.")
  private boolean print;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "Default: ${DEFAULT-VALUE}.")
  private int partitions = QueueSettings.DEFAULTS.partitions();

  @Option(
      names = "--managed",
      description =
          "With --print, use only settings that MSK Serverless and Confluent Cloud both allow.")
  private boolean managed;

  @Mixin private KafkaOptions kafka;

  @Override
  protected void run(Terminal terminal) {

    if (!print) {
      check(kafka.deployment(), terminal);
      return;
    }
    Requirements needs = new Requirements(kafka.deployment(), partitions);
    terminal.print("# Set SERVERS and PRINCIPAL (like User:mutarank) first.");
    terminal.print(
        "# To outlive a broker, topics need a replication factor of 3 and min.insync.replicas=2; add those unless they are your defaults.");
    for (Requirements.Wanted topic : needs.topics(RankingTopology.stores())) {
      terminal.print(
          "kafka-topics.sh --bootstrap-server \"$SERVERS\" --create --if-not-exists --topic %s --partitions %d%s",
          topic.name(),
          topic.partitions(),
          (managed ? TopicPolicy.NO_SEGMENTS : TopicPolicy.ANYTHING)
              .allowed(topic.settings()).entrySet().stream()
                  .map(setting -> " --config " + setting)
                  .collect(Collectors.joining()));
    }
    for (Requirements.Right right : needs.rights()) {
      terminal.print(
          "kafka-acls.sh --bootstrap-server \"$SERVERS\" --add --allow-principal \"$PRINCIPAL\" --resource-pattern-type prefixed --%s %s%s",
          right.resource(),
          right.prefix(),
          right.operations().stream()
              .map(operation -> " --operation " + operation)
              .collect(Collectors.joining()));
    }
    terminal.print(
        "# Without --no-create-topics, 'run' also needs Create on the topics. 'bridge' needs Read on yours.");
  }

  private static void check(Deployment deployment, Terminal terminal) {
    List<String> stores = RankingTopology.stores();
    TopicState topics = TopicState.of(deployment, Requirements.check(deployment, stores), stores);
    terminal.print(
        "All topics exist, with %d partition%s for the inputs.",
        topics.partitions(), topics.partitions() == 1 ? "" : "s");
    topics.warnings().forEach(terminal::warn);
    topics.replicationWarning().ifPresent(terminal::warn);
  }
}
