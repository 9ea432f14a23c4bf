package dev.mutarank.relations;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways to compare two functions. */
enum Kernel {
  SLICE,
  RANDOM_WALK,
  GRAPHLET,
  NODE_PATH;

  private static final double[] DECAYS = {0.1, 0.5, 0.9};

  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * One normalized matrix per setting of the kernel, from each graph to each of the first {@code
   * known}.
   */
  List<double[][]> matrices(List<CodeGraph> graphs, int known) {
    return switch (this) {
      case SLICE -> {
        List<NodePaths> slices = graphs.stream().map(ResultSlice::chains).toList();
        double[][] chains = single(slices, known, NodePaths::kernel).get(0);
        List<double[][]> matrices = RANDOM_WALK.matrices(graphs, known);
        matrices.forEach(walks -> averageInto(walks, chains));
        yield matrices;
      }
      case RANDOM_WALK -> normalized(graphs, known, Kernel::walksByDecay);
      case GRAPHLET ->
          single(graphs.parallelStream().map(Graphlets::of).toList(), known, Graphlets::kernel);
      case NODE_PATH ->
          single(graphs.stream().map(NodePaths::of).toList(), known, NodePaths::kernel);
    };
  }

  private static double[] walksByDecay(CodeGraph one, CodeGraph other) {
    double[] sums = Walks.sums(one, other);
    return Arrays.stream(DECAYS).map(decay -> Walks.kernel(sums, decay, 1)).toArray();
  }

  private static void averageInto(double[][] matrix, double[][] other) {
    for (int row = 0; row < matrix.length; row++) {
      for (int column = 0; column < matrix[row].length; column++) {
        matrix[row][column] = (matrix[row][column] + other[row][column]) / 2;
      }
    }
  }

  /** The matrix of a kernel that has only one setting. */
  private static <T> List<double[][]> single(
      List<T> items, int known, ToDoubleBiFunction<T, T> kernel) {
    return normalized(
        items, known, (one, other) -> new double[] {kernel.applyAsDouble(one, other)});
  }

  private static <T> List<double[][]> normalized(
      List<T> items, int known, BiFunction<T, T, double[]> kernel) {
    List<double[]> own = items.stream().map(item -> kernel.apply(item, item)).toList();
    List<double[][]> matrices =
        Stream.generate(() -> new double[items.size()][known]).limit(own.get(0).length).toList();
    IntStream.range(0, items.size())
        .parallel()
        .forEach(
            row -> {
              for (int column = 0; column <= Math.min(row, known - 1); column++) {
                double[] values = kernel.apply(items.get(row), items.get(column));
                for (int setting = 0; setting < values.length; setting++) {
                  double norm = Math.sqrt(own.get(row)[setting] * own.get(column)[setting]);
                  double value = values[setting] / Math.max(Double.MIN_NORMAL, norm);
                  matrices.get(setting)[row][column] = value;
                  if (row < known) {
                    matrices.get(setting)[column][row] = value;
                  }
                }
              }
            });
    return matrices;
  }
}
