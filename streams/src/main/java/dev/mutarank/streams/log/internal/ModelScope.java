package dev.mutarank.streams.log.internal;

import java.util.Optional;
import org.slf4j.MDC;

/**
 * Says which model a thread's log lines are about. A thread that is made inside a scope keeps its
 * model for life, which is how the name reaches a pipeline's loops and Kafka's own threads.
 */
public final class ModelScope {
  private static final String KEY = "model";

  private ModelScope() {}

  /** The model of this thread; empty for work that is the whole process's. */
  public static Optional<String> current() {
    return Optional.ofNullable(MDC.get(KEY));
  }

  /** Gives this thread the model for the time of the work. */
  public static void run(String model, Runnable work) {
    Optional<String> outer = current();
    enter(model);
    try {
      work.run();
    } finally {
      outer.ifPresentOrElse(ModelScope::enter, ModelScope::leave);
    }
  }

  /** Gives this thread the model until {@link #leave}. */
  public static void enter(String model) {
    MDC.put(KEY, model);
  }

  public static void leave() {
    MDC.remove(KEY);
  }
}
