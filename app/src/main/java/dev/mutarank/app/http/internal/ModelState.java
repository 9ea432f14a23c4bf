package dev.mutarank.app.http.internal;

import dev.mutarank.streams.Pipeline;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** How one of a process's named models is doing. */
public sealed interface ModelState {
  /** On its first start. */
  record Starting() implements ModelState {}

  /** Its roles run, though they may still be restoring their state. */
  record Serving(Pipeline pipeline, Routes routes, PrometheusMeterRegistry metrics)
      implements ModelState {}

  /** From a failure until it serves again. */
  record Failed(String cause) implements ModelState {}

  default boolean isReady() {
    return this instanceof Serving serving && serving.pipeline().isReady();
  }
}
