package dev.mutarank.app.http.internal;

import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One running model's routes. They are kept apart from the server, which outlasts a restart. */
public final class Routes implements AutoCloseable {
  private final Map<Route, Handler> handlers = new LinkedHashMap<>();
  private final List<Runnable> endings = new ArrayList<>();

  /** The path has no parameters, and no model's name. */
  public record Route(HandlerType method, String path) {}

  public void get(String path, Handler handler) {
    handlers.put(new Route(HandlerType.GET, path), handler);
  }

  public void post(String path, Handler handler) {
    handlers.put(new Route(HandlerType.POST, path), handler);
  }

  public void onClose(Runnable ending) {
    endings.add(ending);
  }

  public Optional<Handler> find(Route route) {
    return Optional.ofNullable(handlers.get(route));
  }

  public void forEach(BiConsumer<Route, Handler> action) {
    handlers.forEach(action);
  }

  @Override
  public void close() {
    endings.forEach(Runnable::run);
  }
}
