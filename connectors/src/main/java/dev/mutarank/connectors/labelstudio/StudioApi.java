package dev.mutarank.connectors.labelstudio;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.connectors.Peer;
import dev.mutarank.connectors.PeerException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One Label Studio project. A token with two dots is a personal one, which buys short-lived ones.
 * Not thread-safe.
 */
public final class StudioApi {
  private static final int PAGE = 100;

  private final Peer peer;
  private final int project;
  private final String token;
  private String authorization;

  public StudioApi(Peer peer, int project, String token) {
    this.peer = peer;
    this.project = project;
    this.token = token;
    authorization = isPersonal() ? "" : "Token " + token;
  }

  /** Hands over every task, with its annotations. */
  void forEachTask(Consumer<JsonNode> action) {
    long seen = 0;
    for (int page = 1; ; page++) {
      JsonNode answer =
          call(
              "/api/tasks/?project=%d&fields=all&page_size=%d&page=%d"
                  .formatted(project, PAGE, page),
              Optional.empty());
      if (!answer.path("tasks").isArray()) {
        throw new PeerException("Label Studio's list of tasks has a form that is not known");
      }
      answer.path("tasks").forEach(action);
      seen += answer.path("tasks").size();
      if (answer.path("tasks").isEmpty() || seen >= answer.path("total").asLong()) {
        return;
      }
    }
  }

  void importTasks(List<ObjectNode> tasks) {
    call(
        "/api/projects/" + project + "/import",
        Optional.of(JsonNodeFactory.instance.arrayNode().addAll(tasks)));
  }

  private JsonNode call(String path, Optional<JsonNode> body) {
    Peer.Answer answer =
        authorization.isEmpty()
            ? new Peer.Answer(401, MissingNode.getInstance())
            : peer.call(path, authorization, body);
    if (answer.status() == 401 && isPersonal()) {
      JsonNode refresh = JsonNodeFactory.instance.objectNode().put("refresh", token);
      authorization =
          "Bearer "
              + peer.require(peer.call("/api/token/refresh", "", Optional.of(refresh)))
                  .path("access")
                  .asText();
      answer = peer.call(path, authorization, body);
    }
    return peer.require(answer);
  }

  private boolean isPersonal() {
    return token.chars().filter(letter -> letter == '.').count() == 2;
  }
}
