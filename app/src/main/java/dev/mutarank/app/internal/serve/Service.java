package dev.mutarank.app.internal.serve;

import dev.mutarank.app.http.HttpApi;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.kafka.Deployment;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.CompletableFuture;

/** A process that serves one model at the root of its port, and ends when that fails. */
public final class Service implements AutoCloseable {
  private final Owned owned;
  private final ServedModel model;
  private final String url;

  private Service(ServiceSettings settings, ModelSettings served, Owned owned, Progress progress) {
    this.owned = owned;
    Bundle bundle = owned.add(served.bundle().get());
    Premises premises = Premises.open(settings, owned);
    PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    model = new ServedModel(bundle, served, premises, metrics, owned, progress);
    HttpApi.Settings http = settings.http(served.kserve());
    url = owned.add(new HttpApi(http, model.pipeline(), model.items(), metrics, progress)).url();
  }

  /** Starts everything and waits, for a while, until it is working. */
  public static Service start(ServiceSettings settings, ModelSettings served, Progress progress)
      throws InterruptedException {
    Owned owned = new Owned();
    try {
      Service service = new Service(settings, served, owned, progress);
      service.model.awaitReady(new CompletableFuture<>(), progress);
      return service;
    } catch (RuntimeException | InterruptedException e) {
      owned.close();
      throw e;
    }
  }

  public Deployment deployment() {
    return model.deployment();
  }

  public Pipeline pipeline() {
    return model.pipeline();
  }

  public String url() {
    return url;
  }

  /** Returns when {@code stop} completes, and throws if the pipeline dies first. */
  public void serveUntil(CompletableFuture<Void> stop) throws InterruptedException {
    model.serveUntil(stop);
  }

  @Override
  public void close() {
    owned.close();
  }
}
