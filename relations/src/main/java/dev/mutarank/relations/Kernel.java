package dev.mutarank.relations;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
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
        double[][] chains =
            normalized(
                    graphs.stream().map(ResultSlice::chains).toList(),
                    known,
                    (one, other) -> new double[] {one.kernel(other)})
                .get(0);
        yield RANDOM_WALK.matrices(graphs, known).stream()
            .map(
                walks ->
                    IntStream.range(0, walks.length)
                        .mapToObj(
                            row ->
                                IntStream.range(0, known)
                                    .mapToDouble(
                                        column -> (walks[row][column] + chains[row][column]) / 2)
                                    .toArray())
                        .toArray(double[][]::new))
            .toList();
      }
      case RANDOM_WALK ->
          normalized(
              graphs,
              known,
              (one, other) -> {
                double[] sums = Walks.sums(one, other);
                return Arrays.stream(DECAYS).map(decay -> Walks.kernel(sums, decay, 1)).toArray();
              });
      case GRAPHLET ->
          normalized(
              graphs.parallelStream().map(Graphlets::of).toList(),
              known,
              (one, other) -> new double[] {one.kernel(other)});
      case NODE_PATH ->
          normalized(
              graphs.stream().map(NodePaths::of).toList(),
              known,
              (one, other) -> new double[] {one.kernel(other)});
    };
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
                  double value =
                      values[setting]
                          / Math.max(
                              Double.MIN_NORMAL,
                              Math.sqrt(own.get(row)[setting] * own.get(column)[setting]));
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
