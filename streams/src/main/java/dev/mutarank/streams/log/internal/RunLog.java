package dev.mutarank.streams.log.internal;

import dev.mutarank.engine.bundle.Bundle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Logs the start and the end of one model's work in this process. */
public final class RunLog {
  public static final String VERSION = "0.1.0";

  private final String model;
  private final Map<String, Object> details = new HashMap<>(Map.of("version", VERSION));
  private final List<String> roles;
  private String subject = "";
  private boolean started;

  public RunLog(String model, List<String> roles) {
    this.model = model;
    this.roles = roles;
    details.put("roles", roles);
  }

  public static RunLog of(String model, Bundle bundle, Set<? extends Enum<?>> roles) {
    RunLog log =
        new RunLog(
            model,
            roles.stream().map(role -> role.name().toLowerCase(Locale.ROOT)).sorted().toList());
    log.details.put("bundle", bundle.id());
    log.details.put("kind", bundle.provider().name());
    log.subject = ", bundle %s, kind %s".formatted(bundle.id(), bundle.provider().name());
    return log;
  }

  public void runsOn(String device) {
    details.put("device", device);
    subject += ", device " + device;
  }

  public void started() {
    started = true;
    log(LogEvent.STARTED, "");
  }

  public void stopped() {
    log(LogEvent.STOPPED, "");
  }

  /** Says nothing unless the work had started. {@code failure} is complete if that ended it. */
  public void stopped(CompletableFuture<Throwable> failure) {
    if (started) {
      started = false;
      log(LogEvent.STOPPED, failure.isDone() ? ", after a failure: " + failure.join() : "");
    }
  }

  private void log(LogEvent event, String ending) {
    String message =
        "mutarank %s%s, roles %s%s".formatted(VERSION, subject, String.join(",", roles), ending);
    ModelScope.run(model, () -> event.log(message, details));
  }
}
