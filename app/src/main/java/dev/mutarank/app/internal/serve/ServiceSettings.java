package dev.mutarank.app.internal.serve;

import dev.mutarank.app.http.HttpApi;
import dev.mutarank.app.http.Tokens;
import java.nio.file.Path;
import java.util.OptionalInt;

/**
 * Where {@code run} and {@code demo} serve.
 *
 * @param brokerPort the port of an embedded broker, which then replaces the deployments' servers
 */
public record ServiceSettings(
    Path stateFolder, OptionalInt brokerPort, String host, int port, Tokens tokens) {
  HttpApi.Settings http(boolean kserve) {
    return new HttpApi.Settings(host, port, tokens, kserve);
  }
}
