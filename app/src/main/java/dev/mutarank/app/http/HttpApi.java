package dev.mutarank.app.http;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.queue.Desk;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;

/**
 * Serves metrics and health for every role, and for the api role the queue, the console and the
 * webhooks.
 */
public final class HttpApi implements AutoCloseable {
  public static final int DEFAULT_PORT = 8080;

  private final Javalin server;
  private final String host;
  private final RankerRoutes rankers;

  /** Where it listens, and for whom. */
  public record Settings(String host, int port, Tokens tokens, boolean kserve) {}

  public HttpApi(
      Settings settings,
      Pipeline pipeline,
      Items items,
      PrometheusMeterRegistry metrics,
      Progress progress) {
    host = settings.host();
    rankers = new RankerRoutes(items.deployment(), items.bundle(), pipeline.queue());
    Access access = new Access(settings.tokens(), host);
    if (pipeline.desk().isPresent() && settings.tokens().isEmpty() && !access.isLoopback()) {
      progress.warn(
          "without --tokens, anyone who reaches "
              + host
              + " can read /queue, and nobody can label");
    }
    server =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  Throttle.addTo(config);
                  guard(config, access);
                  addHealth(config, pipeline, metrics);
                  config.routes.get("/", context -> home(context, pipeline.desk().isPresent()));
                  pipeline
                      .desk()
                      .ifPresent(
                          desk -> {
                            addApi(config, pipeline, desk, items);
                            new WebhookRoutes(desk, pipeline::admittedAt, settings.kserve())
                                .addTo(config);
                          });
                })
            .start(host, settings.port());
  }

  public String url() {
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port();
  }

  private static void guard(JavalinConfig config, Access access) {
    config.routes.before(
        context ->
            context
                .header("X-Content-Type-Options", "nosniff")
                .header("Cache-Control", "no-store")
                .header(
                    "Content-Security-Policy",
                    "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'"));
    config.routes.beforeMatched(access::check);
    config.routes.exception(Refusal.class, (e, context) -> refuse(context, e.status, e));
    config.routes.exception(
        BadRecordException.class, (e, context) -> refuse(context, HttpStatus.BAD_REQUEST, e));
    config.routes.exception(
        BadInputException.class, (e, context) -> refuse(context, HttpStatus.BAD_REQUEST, e));
    config.routes.exception(
        KafkaUnavailableException.class,
        (e, context) -> refuse(context, HttpStatus.SERVICE_UNAVAILABLE, e));
  }

  private static void addHealth(
      JavalinConfig config, Pipeline pipeline, PrometheusMeterRegistry metrics) {
    config.routes.get(
        "/metrics",
        context ->
            context
                .contentType("text/plain; version=0.0.4; charset=utf-8")
                .result(metrics.scrape()));
    config.routes.get(
        "/ready",
        context ->
            state(
                context,
                pipeline.isReady(),
                pipeline.isStalled()
                    ? "ready: scoring has stalled, and the log says why"
                    : "ready"));
    config.routes.get("/health", context -> state(context, !pipeline.failure().isDone(), "alive"));
  }

  private void addApi(JavalinConfig config, Pipeline pipeline, Desk desk, Items items) {
    new ClaimRoutes(pipeline, desk, items.settings().secondShare(), items.bundle().task())
        .addTo(config);
    new ItemRoutes(pipeline, desk, items).addTo(config);
    new LabelRoutes(desk, items.bundle().task()).addTo(config);
    new ReviewRoutes(pipeline, items.settings(), items.bundle().task()).addTo(config);
    new QueueRoutes(pipeline).addTo(config);
    new ConsoleRoutes(pipeline, items).addTo(config);
    rankers.addTo(config);
  }

  /** A browser gets the console, and anything else a list of routes. */
  private static void home(Context context, boolean hasApi) {
    if (hasApi && String.valueOf(context.header("Accept")).contains("text/html")) {
      ConsoleRoutes.servePage(context);
    } else {
      context.result(
          "mutarank\n\n"
              + (hasApi
                  ? "/queue?top=N\n/audits\n/duplicates?id=ID\n/quality\n/comparisons\n/slices\n/suspect-labels\n/labels\n/agreement\n/confusions\n/rankers\n/openapi.json\n"
                  : "")
              + "/metrics\n/health\n/ready\n");
    }
  }

  private static void state(Context context, boolean holds, String word) {
    context
        .status(holds ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
        .result((holds ? "" : "not ") + word + "\n");
  }

  private static void refuse(Context context, HttpStatus status, Exception cause) {
    context.status(status).json(Map.of("error", String.valueOf(cause.getMessage())));
  }

  @Override
  public void close() {
    try (rankers) {
      server.stop();
    }
  }
}
