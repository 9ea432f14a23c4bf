package dev.mutarank.app;

import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.Role;
import dev.mutarank.streams.queue.QueueView;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Objects;

/** Serves metrics and readiness for every role, and the queue and labeling for the api role. */
final class HttpApi implements AutoCloseable {
  static final int DEFAULT_PORT = 8080;

  private static final int DEFAULT_TOP = 100;
  private static final int LARGEST_TOP = 10_000;

  private final Javalin server;
  private final String host;

  private record QueuePage(int pending, List<Priority> items) {}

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
                                  + (servesQueue ? "/queue?top=N\n/openapi.json\n" : "")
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
                    config.routes.get("/queue", context -> queue(context, pipeline.queue()));
                  }
                })
            .start(host, settings.port());
  }

  String url() {
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port();
  }

  private static void queue(Context context, QueueView queue) {
    String top = Objects.requireNonNullElse(context.queryParam("top"), String.valueOf(DEFAULT_TOP));
    if (top.matches("[1-9]\\d{0,4}") && Integer.parseInt(top) <= LARGEST_TOP) {
      context.json(new QueuePage(queue.size(), queue.top(Integer.parseInt(top))));
    } else {
      LabelingRoutes.refuse(
          context, HttpStatus.BAD_REQUEST, "top must be a whole number from 1 to " + LARGEST_TOP);
    }
  }

  @Override
  public void close() {
    server.stop();
  }
}
