package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.streams.Pipeline;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;

/** The answers that probes and Prometheus read. */
final class Health {
  private Health() {}

  static void addTo(Routes routes, Pipeline pipeline) {
    routes.get(
        "/ready",
        context ->
            state(
                context,
                pipeline.isReady(),
                pipeline.isStalled()
                    ? "ready: scoring has stalled, and the log says why"
                    : "ready"));
    routes.get("/health", context -> state(context, !pipeline.failure().isDone(), "alive"));
  }

  static void state(Context context, boolean holds, String word) {
    context
        .status(holds ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
        .result((holds ? "" : "not ") + word + "\n");
  }

  static void metrics(Context context, PrometheusMeterRegistry metrics) {
    context.contentType("text/plain; version=0.0.4; charset=utf-8").result(metrics.scrape());
  }

  /** Prometheus wants the series of one name together, whichever registry holds them. */
  static void metrics(Context context, List<PrometheusMeterRegistry> parts) {
    MetricSnapshots snapshots =
        new MetricSnapshots(
            parts.stream()
                .flatMap(part -> part.getPrometheusRegistry().scrape().stream())
                .toList());
    PrometheusMeterRegistry all = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    all.getPrometheusRegistry().register((MultiCollector) () -> snapshots);
    metrics(context, all);
  }
}
