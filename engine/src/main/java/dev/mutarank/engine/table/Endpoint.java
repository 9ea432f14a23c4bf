package dev.mutarank.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.http.TimedHttp;
import dev.mutarank.engine.kind.ModelUnavailableException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Calls a model's server, and tries again while it is slow, busy or down. */
final class Endpoint {
  /** The token is never written to a bundle. */
  private static final String TOKEN = "MUTARANK_MODEL_TOKEN";

  private static final Duration TIMEOUT =
      Duration.ofSeconds(Long.getLong("mutarank.model.timeout", 20));
  private static final int TRIES = 4;
  private static final long FIRST_PAUSE_MS = 250;

  private final TimedHttp http = new TimedHttp(TIMEOUT);
  private final String url;

  Endpoint(String url) {
    if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w.~%/-]*)?/v2/models/[\\w.~%/-]+")) {
      throw new BadInputException(
          "--model must be like http://host:8080/v2/models/NAME, with no password; put a token in "
              + TOKEN);
    }
    this.url = url;
  }

  JsonNode get() {
    return call("", Optional.empty());
  }

  JsonNode post(String path, JsonNode body) {
    return call(path, Optional.of(body));
  }

  private HttpResponse<byte[]> send(String path, Optional<JsonNode> body)
      throws IOException, InterruptedException {
    try {
      return http.call(
          URI.create(url + path),
          Optional.ofNullable(System.getenv(TOKEN))
              .map(token -> "Bearer " + token.strip())
              .orElse(""),
          body);
    } catch (IllegalArgumentException e) {
      // Its message may hold the token.
      throw new BadInputException(url + " or " + TOKEN + " is malformed; correct it");
    }
  }

  private JsonNode call(String path, Optional<JsonNode> body) {
    String failure = "";
    try {
      for (int attempt = 0; attempt < TRIES; attempt++) {
        Thread.sleep(attempt == 0 ? 0 : FIRST_PAUSE_MS << attempt);
        try {
          HttpResponse<byte[]> response = send(path, body);
          String text = new String(response.body(), UTF_8);
          if (response.statusCode() == 200) {
            return Json.object(text, "the answer of " + url);
          }
          failure = "answers " + response.statusCode() + " " + BadInputException.quote(text);
          if (Set.of(400, 413, 422).contains(response.statusCode())) {
            throw new BadInputException(
                url + " " + failure + "; check the rows' columns against the model's inputs");
          }
        } catch (IOException e) {
          failure = String.valueOf(e.getMessage());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new ModelUnavailableException(
        "%s %s, after %d tries; check the server, the model's name and %s"
            .formatted(url, failure, TRIES, TOKEN));
  }
}
