package dev.mutarank.app.http;

import dev.mutarank.engine.rank.Lane;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.queue.QueueView;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/** The routes that read the queue and the quality report. */
record QueueRoutes(Pipeline pipeline) {
  private static final int DEFAULT_TOP = 100;
  private static final int LARGEST_TOP = 10_000;

  private record Page(int pending, int collapsed, int unfamiliar, List<Priority> items) {}

  void addTo(JavalinConfig config) {
    QueueView queue = pipeline.queue();
    config.routes.get(
        "/queue",
        context -> {
          Lane lane = Lane.named(Objects.requireNonNullElse(context.queryParam("lane"), ""));
          page(
              context,
              top ->
                  "false".equals(context.queryParam("collapse"))
                      ? queue.topUncollapsed(top, lane)
                      : queue.top(top, lane));
        });
    config.routes.get("/audits", context -> page(context, queue::audits));
    config.routes.get(
        "/duplicates",
        context -> {
          String id = context.queryParam("id");
          if (id == null) {
            throw new Refusal(HttpStatus.BAD_REQUEST, "name an input, as in /duplicates?id=42");
          }
          page(context, top -> queue.duplicatesOf(id, top));
        });
    config.routes.get("/progress", context -> context.json(pipeline.harvest().curve()));
    config.routes.get("/quality", context -> context.json(pipeline.quality().orElseThrow()));
  }

  private void page(Context context, IntFunction<List<Priority>> items) {
    String top = Objects.requireNonNullElse(context.queryParam("top"), String.valueOf(DEFAULT_TOP));
    if (top.matches("[1-9]\\d{0,4}") && Integer.parseInt(top) <= LARGEST_TOP) {
      context.json(
          new Page(
              pipeline.queue().size(),
              pipeline.queue().collapsed(),
              pipeline.queue().unfamiliar(),
              items.apply(Integer.parseInt(top))));
    } else {
      throw new Refusal(
          HttpStatus.BAD_REQUEST, "top must be a whole number from 1 to " + LARGEST_TOP);
    }
  }
}
