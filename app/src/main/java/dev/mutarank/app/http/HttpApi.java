package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.ModelSlot;
import dev.mutarank.app.http.internal.Routes;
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
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Serves metrics and health for every role, and for the api role the queue, the console and the
 * webhooks.
 */
public final class HttpApi implements AutoCloseable {
  public static final int DEFAULT_PORT = 8080;

  private final Javalin server;
  private final String host;
  private final Routes lone;

  /** Where it listens, and for whom. */
  public record Settings(String host, int port, Tokens tokens, boolean kserve) {}

  /** Serves one model at the root. */
  public HttpApi(
      Settings settings,
      Pipeline pipeline,
      Items items,
      PrometheusMeterRegistry metrics,
      Progress progress) {
    host = settings.host();
    lone = routes(pipeline, items, settings.kserve());
    boolean hasApi = pipeline.desk().isPresent();
    Access access = access(settings, hasApi, progress);
    server =
        listen(
            settings,
            List.of(),
            config -> {
              config.routes.beforeMatched(
                  context -> access.check(context, Access.routeOf(context.path())));
              config.routes.get("/", context -> ConsoleRoutes.home(context, hasApi, ""));
              config.routes.get("/metrics", context -> Health.metrics(context, metrics));
              if (hasApi) {
                ConsoleRoutes.addFiles(config, "");
              }
              lone.forEach(
                  (route, handler) ->
                      config.routes.addHttpHandler(route.method(), route.path(), handler));
            });
  }

  /** Serves each model under its name. Their type is internal. */
  public HttpApi(Settings settings, List<ModelSlot> models, boolean hasApi, Progress progress) {
    host = settings.host();
    lone = new Routes();
    server =
        listen(
            settings,
            models.stream().map(ModelSlot::name).toList(),
            new ModelRoutes(models, access(settings, hasApi, progress), hasApi)::addTo);
  }

  /** The routes of a running model, for the caller to close. Their type is internal. */
  public static Routes routes(Pipeline pipeline, Items items, boolean kserve) {
    Routes routes = new Routes();
    Health.addTo(routes, pipeline);
    pipeline
        .desk()
        .ifPresent(
            desk -> {
              addApi(routes, pipeline, desk, items);
              new WebhookRoutes(desk, pipeline::admittedAt, kserve).addTo(routes);
            });
    return routes;
  }

  public String url() {
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port();
  }

  private static Access access(Settings settings, boolean hasApi, Progress progress) {
    Access access = new Access(settings.tokens(), settings.host());
    if (hasApi && settings.tokens().isEmpty() && !access.isLoopback()) {
      progress.warn(
          "without --tokens, anyone who reaches "
              + settings.host()
              + " can read /queue, and nobody can label");
    }
    return access;
  }

  private static Javalin listen(
      Settings settings, List<String> models, Consumer<JavalinConfig> routes) {
    return Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              Throttle.addTo(config, models);
              guard(config);
              routes.accept(config);
            })
        .start(settings.host(), settings.port());
  }

  private static void guard(JavalinConfig config) {
    config.routes.before(
        context ->
            context
                .header("X-Content-Type-Options", "nosniff")
                .header("Cache-Control", "no-store")
                .header(
                    "Content-Security-Policy",
                    "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'"));
    config.routes.exception(Refusal.class, (e, context) -> refuse(context, e.status, e));
    config.routes.exception(
        BadRecordException.class, (e, context) -> refuse(context, HttpStatus.BAD_REQUEST, e));
    config.routes.exception(
        BadInputException.class, (e, context) -> refuse(context, HttpStatus.BAD_REQUEST, e));
    config.routes.exception(
        KafkaUnavailableException.class,
        (e, context) -> refuse(context, HttpStatus.SERVICE_UNAVAILABLE, e));
  }

  private static void addApi(Routes routes, Pipeline pipeline, Desk desk, Items items) {
    new ClaimRoutes(pipeline, desk, items.settings().secondShare(), items.bundle().task())
        .addTo(routes);
    new ItemRoutes(pipeline, desk, items).addTo(routes);
    new LabelRoutes(desk, items.bundle().task()).addTo(routes);
    new ReviewRoutes(pipeline, items.settings(), items.bundle().task()).addTo(routes);
    new QueueRoutes(pipeline).addTo(routes);
    new ConsoleRoutes(pipeline, items).addTo(routes);
    new RankerRoutes(items.deployment(), items.bundle(), pipeline.queue()).addTo(routes);
  }

  private static void refuse(Context context, HttpStatus status, Exception cause) {
    context.status(status).json(Map.of("error", String.valueOf(cause.getMessage())));
  }

  @Override
  public void close() {
    try (lone) {
      server.stop();
    }
  }
}
