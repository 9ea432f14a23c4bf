package dev.mutarank.engine.rank;

import java.util.List;

/** A service that adds methods to {@link Methods}. */
public interface MethodProvider {
  List<Method> methods();
}
