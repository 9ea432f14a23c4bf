package dev.mutarank.engine.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.archive.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Calls a server that the user named. The time limit covers the whole answer, where the JDK's own
 * ends at its headers.
 */
public final class TimedHttp {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Duration limit;

  public TimedHttp(Duration limit) {
    this.limit = limit;
  }

  /**
   * Sends a GET, or with a body a POST. {@code authorization} may be empty.
   *
   * @throws IOException whose message ends a sentence about the server, if no answer comes
   */
  public HttpResponse<byte[]> call(URI address, String authorization, Optional<JsonNode> body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(address);
    if (!authorization.isEmpty()) {
      request.header("Authorization", authorization);
    }
    body.ifPresent(
        json ->
            request
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(json))));
    CompletableFuture<HttpResponse<byte[]>> answer =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    try {
      return answer.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new IOException("cannot be reached", e);
    } catch (TimeoutException e) {
      throw new IOException("is too slow, with no answer in " + limit.toSeconds() + " s", e);
    } finally {
      answer.cancel(true);
    }
  }
}
