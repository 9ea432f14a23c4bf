package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.ModelSlot;
import dev.mutarank.app.http.internal.ModelState;
import dev.mutarank.app.http.internal.Routes;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Serves each named model under its name, and at the root what holds for all of them. */
record ModelRoutes(List<ModelSlot> models, Access access, boolean hasApi) {
  /** Tells the console which model it shows, even in a refusal. */
  private static final String MODEL_HEADER = "Mutarank-Model";

  /** The cause of the current failure is empty for a caller who may not read data. */
  private record Line(String name, String state, boolean ready, long failures, String cause) {}

  private record Listing(List<Line> models) {}

  void addTo(JavalinConfig config) {
    config.routes.get("/", this::home);
    config.routes.get(
        "/models",
        context ->
            context.json(new Listing(models.stream().map(one -> line(one, context)).toList())));
    config.routes.get("/health", this::health);
    config.routes.get("/ready", this::ready);
    config.routes.get(
        "/metrics",
        context ->
            Health.metrics(
                context, models.stream().flatMap(one -> one.metrics().stream()).toList()));
    config.routes.get("/openapi.json", ConsoleRoutes::serveOpenApi);
    models.forEach(model -> addModel(config, model));
  }

  private void addModel(JavalinConfig config, ModelSlot model) {
    String root = "/" + model.name();
    config.routes.get(root, context -> modelHome(context, model));
    config.routes.get(root + "/metrics", context -> Health.metrics(context, model.metrics()));
    if (hasApi) {
      ConsoleRoutes.addFiles(config, root);
    }
    Handler rest = context -> passOn(context, model);
    config.routes.get(root + "/*", rest);
    config.routes.post(root + "/*", rest);
  }

  private void passOn(Context context, ModelSlot model) throws Exception {
    String path = Access.routeOf(context.path().substring(1 + model.name().length()));
    context.header(MODEL_HEADER, model.name());
    access.check(context, path);
    ModelState state = model.state();
    if (!(state instanceof ModelState.Serving serving)) {
      throw new Refusal(
          HttpStatus.SERVICE_UNAVAILABLE, model.name() + " " + whyDown(state, context));
    }
    serving
        .routes()
        .find(new Routes.Route(context.method(), path))
        .orElseThrow(
            () -> new Refusal(HttpStatus.NOT_FOUND, "there is no such route; see /openapi.json"))
        .handle(context);
  }

  private String whyDown(ModelState state, Context context) {
    if (!(state instanceof ModelState.Failed failed)) {
      return "is starting";
    }
    return "has failed and will be started again"
        + (access.wouldLetRead(context) ? ": " + failed.cause() : "");
  }

  /** Only when every model has failed can a new process do no harm. */
  private void health(Context context) {
    boolean alive = !models.stream().allMatch(one -> one.state() instanceof ModelState.Failed);
    Health.state(context, alive, alive ? "alive" : "alive: every model has failed; see /models");
  }

  /** A rolling update waits for each model's first start, and after that one model is enough. */
  private void ready(Context context) {
    boolean ready =
        models.stream().allMatch(ModelSlot::isSettled)
            && models.stream().anyMatch(one -> one.state().isReady());
    Health.state(context, ready, ready ? "ready" : "ready: see /models");
  }

  private Line line(ModelSlot model, Context context) {
    ModelState state = model.state();
    if (state instanceof ModelState.Failed failed) {
      String cause = access.wouldLetRead(context) ? failed.cause() : "";
      return new Line(model.name(), "failed", false, model.failures(), cause);
    }
    String word =
        state instanceof ModelState.Serving serving
            ? (serving.pipeline().isStalled() ? "stalled" : "serving")
            : "starting";
    return new Line(model.name(), word, state.isReady(), model.failures(), "");
  }

  /** Redirects are relative, so that they hold behind a proxy's path. */
  private void home(Context context) {
    if (hasApi && ConsoleRoutes.isBrowser(context)) {
      ModelSlot first =
          models.stream()
              .min(Comparator.comparing(one -> !(one.state() instanceof ModelState.Serving)))
              .orElseThrow();
      context.redirect(first.name() + "/");
    } else {
      context.result(
          models.stream()
              .map(one -> "/" + one.name() + "/\n")
              .collect(
                  Collectors.joining(
                      "", "mutarank\n\n", "/models\n/openapi.json\n/metrics\n/health\n/ready\n")));
    }
  }

  /** The console's links are relative, and need the slash. */
  private void modelHome(Context context, ModelSlot model) {
    if (context.path().endsWith("/")) {
      ConsoleRoutes.home(context, hasApi, "/" + model.name());
    } else {
      context.redirect(model.name() + "/");
    }
  }
}
