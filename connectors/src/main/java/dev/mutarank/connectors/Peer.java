package dev.mutarank.connectors;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.http.TimedHttp;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;

/**
 * Another team's HTTP server. No message holds a header or a body, since either may hold a secret.
 */
public final class Peer {
  public static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final String url;
  private final TimedHttp http;

  /** A status, with a body that is missing unless it was JSON. */
  public record Answer(int status, JsonNode body) {}

  /** {@code option} names where the address came from. */
  public Peer(String option, String url, Duration timeout) {
    if (!url.matches("https?://([\\w.-]+|\\[[\\da-fA-F:]+])(:\\d{1,5})?(/[\\w.~/-]*)?")) {
      throw new BadInputException(
          option + " must be like http://host:8080, with no password or query");
    }
    this.url = url.replaceFirst("/+$", "");
    http = new TimedHttp(timeout);
  }

  /**
   * Sends a GET, or with a body a POST. {@code authorization} may be empty.
   *
   * @throws PeerException if no answer comes in time
   */
  public Answer call(String path, String authorization, Optional<JsonNode> body) {
    if (!authorization.matches("[ -~]*")) {
      throw new BadInputException(
          "the credentials for " + url + " hold a line break or an odd character; set them again");
    }
    try {
      HttpResponse<byte[]> response = http.call(URI.create(url + path), authorization, body);
      return new Answer(response.statusCode(), parse(response.body()));
    } catch (IOException e) {
      throw new PeerException(url + " " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PeerException("the call to " + url + " was stopped");
    }
  }

  /** The JSON of a successful answer. */
  public JsonNode require(Answer answer) {
    if (answer.status() / 100 != 2 || answer.body().isMissingNode()) {
      throw new PeerException(
          url
              + " answers "
              + answer.status()
              + (answer.status() == 401 || answer.status() == 403
                  ? "; check its credentials"
                  : ""));
    }
    return answer.body();
  }

  private static JsonNode parse(byte[] body) {
    try {
      return Json.parse(body, JsonNode.class);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }
}
