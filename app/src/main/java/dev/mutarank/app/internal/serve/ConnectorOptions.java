package dev.mutarank.app.internal.serve;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.connectors.Peer;
import dev.mutarank.connectors.Relay;
import dev.mutarank.connectors.kserve.KserveJoin;
import dev.mutarank.connectors.kserve.Payloads;
import dev.mutarank.connectors.labelstudio.StudioApi;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that connect its api role to KServe and Label Studio. */
final class ConnectorOptions {
  private static final String TOKEN = "LABEL_STUDIO_TOKEN";

  /** The modes of KServe's logger that can be served. */
  enum LoggerMode {
    ALL,
    REQUEST
  }

  @Option(
      names = "--kserve",
      paramLabel = "MODE",
      description =
          "Receive KServe's logger at /kserve: all, or request to answer with the bundle's model.")
  private @Nullable LoggerMode kserve;

  @Option(
      names = "--kserve-output",
      paramLabel = "NAME",
      description =
          "The response's tensor of probabilities. Default: the one with a number per class.")
  private String output = "";

  @Option(
      names = "--label-studio",
      paramLabel = "URL",
      description =
          "Keep a Label Studio project topped up; its token is in "
              + TOKEN
              + ". Give this to one process only.")
  private @Nullable String studio;

  @Option(
      names = "--label-studio-project",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "Default: ${DEFAULT-VALUE}.")
  private int project = 1;

  @Option(
      names = "--label-studio-backlog",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "How many open tasks it should hold. Default: ${DEFAULT-VALUE}.")
  private int backlog = 50;

  @Option(
      names = "--kserve-columns",
      paramLabel = "NAME",
      split = ",",
      description = "The cells of a request's rows, in order. Default: the bundle's columns.")
  private List<String> named = List.of();

  boolean receivesKserve() {
    return kserve != null;
  }

  /** Tells one Label Studio project from another. */
  Optional<String> studioProject() {
    return Optional.ofNullable(studio).map(url -> project + " at " + url.replaceFirst("/+$", ""));
  }

  /** Checks the options before anything starts, and returns what starts the connectors. */
  ServedModel.Extras checked(Set<Role> roles) {
    if ((kserve != null || studio != null) && !roles.contains(Role.API)) {
      throw new BadInputException(
          "--kserve and --label-studio need the api role; add it to --roles");
    }
    StudioApi api =
        studio == null
            ? null
            : new StudioApi(new Peer("--label-studio", studio, Peer.TIMEOUT), project, token());
    return parts -> {
      if ((kserve != null || api != null) && !(parts.bundle().task() instanceof Classification)) {
        throw new BadInputException(
            "--kserve and --label-studio serve models that give one class, and the bundle is for --task %s; leave them out"
                .formatted(parts.bundle().task().flag()));
      }
      if (kserve != null) {
        startKserve(parts);
      }
      if (api != null) {
        StudioLoop loop = new StudioLoop(api, backlog, parts);
        parts.pipeline().alongside("label-studio", () -> {}, loop::step);
      }
    };
  }

  private void startKserve(ServedModel.Parts parts) {
    List<String> columns =
        !named.isEmpty()
            ? named
            : parts.bundle().featurizer().layout().groups().stream()
                .filter(group -> group.role() == Group.Role.FLAG)
                .flatMap(group -> group.subjects().stream())
                .toList();
    KserveJoin join =
        new KserveJoin(
            new Payloads(columns, output, parts.bundle().featurizer().layout().classes()),
            kserve == LoggerMode.REQUEST);
    Deployment deployment = parts.deployment();
    String topic = deployment.topic(Topic.KSERVE);
    String readers = deployment.prefix() + ".kserve";
    Relay relay = new Relay("kserve", topic, readers, join, deployment, parts.metrics());
    parts.pipeline().alongside("kserve", relay, relay::step);
  }

  private static String token() {
    String token = Objects.requireNonNullElse(System.getenv(TOKEN), "").strip();
    if (token.isEmpty()) {
      throw new BadInputException(
          "--label-studio needs its access token in the environment variable "
              + TOKEN
              + "; set it");
    }
    return token;
  }
}
