package dev.mutarank.engine.table;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.math3.linear.ArrayRealVector;

/** Minimises a smooth, convex function of many variables by limited-memory BFGS. */
final class Lbfgs {
  private static final int REMEMBERED_STEPS = 8;
  private static final int MOST_HALVINGS = 20;
  private static final double CLEAR_GAIN = 1e-4;

  private final Function<double[], Point> function;
  private final List<Step> history = new ArrayList<>();

  /** The function's value and gradient at one place. */
  record Point(ArrayRealVector place, double value, ArrayRealVector gradient) {}

  /** A move, and how much it turned the gradient. */
  private record Step(ArrayRealVector move, ArrayRealVector turn, double curvature) {}

  private Lbfgs(Function<double[], Point> function) {
    this.function = function;
  }

  /** It stops early once a step no longer gains clearly. */
  static double[] minimise(Function<double[], Point> function, double[] start, int mostSteps) {
    Lbfgs search = new Lbfgs(function);
    Point point = function.apply(start);
    for (int step = 0; step < mostSteps; step++) {
      double before = point.value;
      point = search.stepFrom(point);
      if (step > 0 && before - point.value <= CLEAR_GAIN * before) {
        break;
      }
    }
    return point.place.toArray();
  }

  private Point stepFrom(Point from) {
    ArrayRealVector uphill = newtonDirection(from.gradient);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
      Point to = function.apply(from.place.subtract(uphill).getDataRef());
      if (to.value < from.value) {
        remember(to.place.subtract(from.place), to.gradient.subtract(from.gradient));
        return to;
      }
      uphill.mapMultiplyToSelf(0.5);
    }
    return from;
  }

  private void remember(ArrayRealVector move, ArrayRealVector turn) {
    double curvature = move.dotProduct(turn);
    if (curvature > 0) {
      history.add(new Step(move, turn, curvature));
    }
    if (history.size() > REMEMBERED_STEPS) {
      history.remove(0);
    }
  }

  /** The gradient times the inverse Hessian that the remembered steps suggest. */
  private ArrayRealVector newtonDirection(ArrayRealVector gradient) {
    ArrayRealVector direction = gradient.copy();
    if (history.isEmpty()) {
      direction.mapDivideToSelf(Math.max(1, gradient.getNorm()));
      return direction;
    }
    double[] shares = new double[history.size()];
    for (int i = shares.length - 1; i >= 0; i--) {
      Step step = history.get(i);
      shares[i] = step.move.dotProduct(direction) / step.curvature;
      direction.combineToSelf(1, -shares[i], step.turn);
    }
    Step last = history.get(shares.length - 1);
    direction.mapMultiplyToSelf(last.curvature / last.turn.dotProduct(last.turn));
    for (int i = 0; i < shares.length; i++) {
      Step step = history.get(i);
      direction.combineToSelf(
          1, shares[i] - step.turn.dotProduct(direction) / step.curvature, step.move);
    }
    return direction;
  }
}
