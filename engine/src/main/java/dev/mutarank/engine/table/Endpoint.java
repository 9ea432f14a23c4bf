package dev.mutarank.engine.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.ModelUnavailableException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls a model's server, and tries again while it is slow, busy or down. */
final class Endpoint {
  /** The token is never written to a bundle. */
  private static final String TOKEN = "MUTARANK_MODEL_TOKEN";

  private static final Duration TIMEOUT =
      Duration.ofSeconds(Long.getLong("mutarank.model.timeout", 20));
  private static final int TRIES = 4;
  private static final long FIRST_PAUSE_MS = 250;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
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
    return call(request("").GET().build());
  }

  JsonNode post(String path, JsonNode body) {
    return call(
        request(path)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)))
            .build());
  }

  private HttpRequest.Builder request(String path) {
    try {
      HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
      Optional.ofNullable(System.getenv(TOKEN))
          .ifPresent(token -> request.header("Authorization", "Bearer " + token.strip()));
      return request;
    } catch (IllegalArgumentException e) {
      // Its message may hold the token.
      throw new BadInputException(url + " or " + TOKEN + " is malformed; correct it");
    }
  }

  private JsonNode call(HttpRequest request) {
    String failure = "";
    try {
      for (int attempt = 0; attempt < TRIES; attempt++) {
        Thread.sleep(attempt == 0 ? 0 : FIRST_PAUSE_MS << attempt);
        CompletableFuture<HttpResponse<String>> answer =
            client.sendAsync(request, HttpResponse.BodyHandlers.ofString());
        try {
          HttpResponse<String> response = answer.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
          if (response.statusCode() == 200) {
            return Json.object(response.body(), "the answer of " + url);
          }
          failure =
              "answers " + response.statusCode() + " " + BadInputException.quote(response.body());
          if (Set.of(400, 413, 422).contains(response.statusCode())) {
            throw new BadInputException(
                url + " " + failure + "; check the rows' columns against the model's inputs");
          }
        } catch (ExecutionException | TimeoutException e) {
          answer.cancel(true);
          failure =
              e instanceof TimeoutException
                  ? "gives no answer in " + TIMEOUT.toSeconds() + " s"
                  : "cannot be reached";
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
