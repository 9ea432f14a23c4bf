package dev.mutarank.app.internal.doctor;

import static java.util.stream.Collectors.joining;

import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A computation that must come out the same on every device.
 *
 * @param tolerance the largest gap between two values, as a share of the CPU's largest value
 */
record Parity(String name, double tolerance, Function<Compute, Tensor> work) {
  /** Says how far each lies from the CPU's result, and throws if one lies too far. */
  static String compare(List<Parity> all, Compute cpu, Compute device) {
    return all.stream().map(one -> one.compare(cpu, device)).collect(joining(", "));
  }

  private String compare(Compute cpu, Compute device) {
    double gap = gap(cpu.scoped(() -> work.apply(cpu)), device.scoped(() -> work.apply(device)));
    if (Double.isNaN(gap) || gap > tolerance) {
      throw new IllegalStateException(
          String.format(
              Locale.ROOT,
              "the %s result differs from the CPU's by %.1e, and may by %.0e",
              name,
              gap,
              tolerance));
    }
    return String.format(Locale.ROOT, "%s %.0e", name, gap);
  }

  /** Not a number if a value is none, or if the CPU gives only zeros, which would prove nothing. */
  private static double gap(Tensor expected, Tensor found) {
    if (!Arrays.equals(expected.shape(), found.shape())) {
      return Double.POSITIVE_INFINITY;
    }
    double largest = 0;
    double widest = 0;
    for (int i = 0; i < expected.data().length; i++) {
      largest = Math.max(largest, Math.abs(expected.data()[i]));
      widest = Math.max(widest, Math.abs(expected.data()[i] - found.data()[i]));
    }
    return widest / largest;
  }
}
