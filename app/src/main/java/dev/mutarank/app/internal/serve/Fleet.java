package dev.mutarank.app.internal.serve;

import dev.mutarank.app.http.HttpApi;
import dev.mutarank.app.http.internal.ModelSlot;
import dev.mutarank.app.http.internal.ModelState;
import dev.mutarank.engine.Progress;
import dev.mutarank.streams.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A process that serves named models on one port. They start, fail and stop side by side. */
final class Fleet implements AutoCloseable {
  private final Owned owned;
  private final List<Keeper> keepers;
  private final String servers;
  private final String url;

  private Fleet(
      ServiceSettings settings, List<ModelSettings> models, Owned owned, Progress progress) {
    this.owned = owned;
    Premises premises = Premises.open(settings, owned);
    servers = premises.place(models.get(0).deployment()).servers();
    keepers =
        models.stream()
            .map(model -> new Keeper(model, premises, models.size() > 1, progress))
            .toList();
    boolean hasApi = models.get(0).pipeline().roles().contains(Role.API);
    List<ModelSlot> slots = keepers.stream().map(Keeper::slot).toList();
    owned.add(this::stopModels);
    url = owned.add(new HttpApi(settings.http(false), slots, hasApi, progress)).url();
    keepers.forEach(Keeper::start);
  }

  /** Returns as soon as the port answers. */
  static Fleet start(ServiceSettings settings, List<ModelSettings> models, Progress progress) {
    Owned owned = new Owned();
    try {
      return new Fleet(settings, models, owned, progress);
    } catch (RuntimeException e) {
      owned.close();
      throw e;
    }
  }

  String servers() {
    return servers;
  }

  String url() {
    return url;
  }

  /**
   * Waits for every model's first start, and names those that have not failed. One must be left.
   */
  List<String> awaitStarts(CompletableFuture<Void> stop) {
    CompletableFuture.anyOf(
            stop,
            CompletableFuture.allOf(
                keepers.stream().map(Keeper::tried).toArray(CompletableFuture<?>[]::new)))
        .join();
    List<String> left =
        keepers.stream()
            .map(Keeper::slot)
            .filter(slot -> !(slot.state() instanceof ModelState.Failed))
            .map(ModelSlot::name)
            .toList();
    if (left.isEmpty()) {
      throw unchecked(keepers.get(0).firstFailure().join());
    }
    return left;
  }

  /** Returns when {@code stop} completes, and throws if a lone model fails first. */
  void serveUntil(CompletableFuture<Void> stop) {
    CompletableFuture<Throwable> fatal =
        keepers.size() == 1 ? keepers.get(0).firstFailure() : new CompletableFuture<>();
    CompletableFuture.anyOf(stop, fatal).join();
    if (fatal.isDone()) {
      throw unchecked(fatal.join());
    }
  }

  private static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
  }

  private void stopModels() throws InterruptedException {
    keepers.forEach(Keeper::askToStop);
    for (Keeper keeper : keepers) {
      keeper.awaitStop();
    }
  }

  @Override
  public void close() {
    owned.close();
  }
}
