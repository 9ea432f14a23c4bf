package dev.mutarank.app;

import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.Role;
import io.javalin.Javalin;
import io.javalin.http.HttpStatus;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** Serves metrics and readiness for every role, and the queue and labeling for the api role. */
final class HttpApi implements AutoCloseable {
  static final int DEFAULT_PORT = 8080;

  private final Javalin server;
  private final String host;

  HttpApi(ServiceSettings settings, Pipeline pipeline, PrometheusMeterRegistry metrics) {
    host = settings.host();
    boolean servesQueue = settings.pipeline().roles().contains(Role.API);
    server =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  config.routes.before(
                      context -> context.header("X-Content-Type-Options", "nosniff"));
                  config.routes.get(
                      "/",
                      context ->
                          context.result(
                              "mutarank\n\n"
                                  + (servesQueue
                                      ? "/queue?top=N\n/audits\n/duplicates?id=ID\n/quality\n/openapi.json\n"
                                      : "")
                                  + "/metrics\n/ready\n"));
                  config.routes.get(
                      "/metrics",
                      context ->
                          context
                              .contentType("text/plain; version=0.0.4; charset=utf-8")
                              .result(metrics.scrape()));
                  config.routes.get(
                      "/ready",
                      context -> {
                        boolean ready = pipeline.isReady();
                        context
                            .status(ready ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
                            .result(ready ? "ready\n" : "not ready\n");
                      });
                  if (servesQueue) {
                    new LabelingRoutes(pipeline.desk().orElseThrow(), settings.host())
                        .addTo(config);
                    new QueueRoutes(pipeline).addTo(config);
                  }
                })
            .start(host, settings.port());
  }

  String url() {
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port();
  }

  @Override
  public void close() {
    server.stop();
  }
}
