package dev.mutarank.app.http.internal;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;

/** A named model's place on the server, which stays while the model comes and goes. Thread-safe. */
public final class ModelSlot {
  private final String name;
  private final PrometheusMeterRegistry always;
  private final PrometheusMeterRegistry whileDown;
  private final Counter failures;
  private volatile ModelState state = new ModelState.Starting();
  private volatile boolean settled;

  public ModelSlot(String name) {
    this.name = name;
    always = newMetrics();
    whileDown = newMetrics();
    failures = always.counter("mutarank.model.failures");
    Gauge.builder("mutarank.model.up", () -> state instanceof ModelState.Serving ? 1 : 0)
        .register(always);
    Gauge.builder("mutarank.ready", () -> 0).register(whileDown);
  }

  public String name() {
    return name;
  }

  public ModelState state() {
    return state;
  }

  public void enter(ModelState next) {
    if (next instanceof ModelState.Failed) {
      failures.increment();
    }
    state = next;
  }

  /** Notes that its first start has worked, failed or used up its time. */
  public void settle() {
    settled = true;
  }

  public boolean isSettled() {
    return settled;
  }

  public long failures() {
    return (long) failures.count();
  }

  /** A registry that labels each series with the name. A gauge is bound to one start. */
  public PrometheusMeterRegistry newMetrics() {
    PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    metrics.config().commonTags("model", name);
    return metrics;
  }

  public List<PrometheusMeterRegistry> metrics() {
    return List.of(
        always, state instanceof ModelState.Serving serving ? serving.metrics() : whileDown);
  }
}
