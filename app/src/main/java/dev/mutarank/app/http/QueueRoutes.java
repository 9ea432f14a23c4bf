package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.schemas.Priority;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.internal.Findings;
import dev.mutarank.streams.internal.QueuePart;
import dev.mutarank.streams.queue.QueueView;
import io.javalin.http.Context;
import java.util.List;
import java.util.function.IntFunction;

/** The routes that read the queue and the reports. */
record QueueRoutes(Pipeline pipeline) {
  private static final int DEFAULT_TOP = 100;
  private static final int LARGEST_TOP = 10_000;

  private record Page(int pending, int collapsed, int unfamiliar, List<Priority> items) {}

  void addTo(Routes routes) {
    QueueView queue = pipeline.queue();
    routes.get(
        "/queue",
        context -> {
          QueuePart lane = QueuePart.named(Queries.text(context, "lane"));
          page(
              context,
              top ->
                  "false".equals(context.queryParam("collapse"))
                      ? queue.topUncollapsed(top, lane)
                      : queue.top(top, lane));
        });
    routes.get("/audits", context -> page(context, queue::audits));
    routes.get(
        "/duplicates",
        context -> {
          String id = Queries.id(context);
          page(context, top -> queue.duplicatesOf(id, top));
        });
    routes.get("/progress", context -> context.json(pipeline.harvest().curve()));
    routes.get("/quality", context -> context.json(pipeline.quality().orElseThrow()));
    routes.get("/comparisons", context -> context.json(findings().comparisons()));
    routes.get("/slices", context -> context.json(findings().slices()));
    routes.get(
        "/suspect-labels", context -> context.json(findings().suspects().head(top(context))));
  }

  private Findings findings() {
    return pipeline.findings().orElseThrow();
  }

  private void page(Context context, IntFunction<List<Priority>> items) {
    QueueView queue = pipeline.queue();
    context.json(
        new Page(queue.size(), queue.collapsed(), queue.unfamiliar(), items.apply(top(context))));
  }

  private static int top(Context context) {
    return (int) Queries.whole(context, "top", DEFAULT_TOP, 1, LARGEST_TOP);
  }
}
