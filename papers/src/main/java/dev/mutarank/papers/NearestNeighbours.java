package dev.mutarank.papers;

import dev.mutarank.engine.rank.Rows;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The share of mistakes among the five nearest labeled rows, by Euclidean distance. Of equally near
 * rows the earlier counts. Kill bits are packed into words, where their squared distance is a count
 * of differing bits.
 *
 * @param attributes how many of the features come before the kill bits
 */
record NearestNeighbours(int attributes, List<Row> rows) implements MistakeModel {
  private static final int NEIGHBOURS = 5;

  record Row(float[] attributes, long[] kills, boolean wrong) {
    static Row of(float[] features, int attributes, boolean wrong) {
      long[] kills = new long[words(features.length - attributes)];
      for (int bit = 0; bit < features.length - attributes; bit++) {
        kills[bit / Long.SIZE] |= (features[attributes + bit] > 0 ? 1L : 0) << (bit % Long.SIZE);
      }
      return new Row(Arrays.copyOf(features, attributes), kills, wrong);
    }

    /** It stops adding once the sum reaches {@code enough}. */
    double squaredDistance(Row other, double enough) {
      double sum = 0;
      for (int i = 0; i < kills.length; i++) {
        sum += Long.bitCount(kills[i] ^ other.kills[i]);
      }
      for (int i = 0; i < attributes.length && sum < enough; i++) {
        double gap = attributes[i] - other.attributes[i];
        sum += gap * gap;
      }
      return sum;
    }
  }

  static NearestNeighbours fit(Rows rows, int attributes) {
    return new NearestNeighbours(
        attributes,
        IntStream.range(0, rows.size())
            .mapToObj(i -> Row.of(rows.features().get(i), attributes, rows.targets()[i]))
            .toList());
  }

  @Override
  public double probability(float[] features) {
    Row asked = Row.of(features, attributes, false);
    int last = Math.min(NEIGHBOURS, rows.size()) - 1;
    double[] distances = new double[last + 1];
    Arrays.fill(distances, Double.POSITIVE_INFINITY);
    int[] mistakes = new int[last + 1];
    for (Row row : rows) {
      double distance = asked.squaredDistance(row, distances[last]);
      if (distance < distances[last]) {
        int place = last;
        for (; place > 0 && distances[place - 1] > distance; place--) {
          distances[place] = distances[place - 1];
          mistakes[place] = mistakes[place - 1];
        }
        distances[place] = distance;
        mistakes[place] = row.wrong() ? 1 : 0;
      }
    }
    return Arrays.stream(mistakes).average().orElseThrow();
  }

  @Override
  public void check(int features) throws IOException {
    if (rows.isEmpty()
        || attributes > features
        || !rows.stream().allMatch(row -> row != null && fits(row, features))) {
      throw new IOException("its rows do not have the bundle's features");
    }
  }

  private boolean fits(Row row, int features) {
    return row.attributes().length == attributes
        && row.kills().length == words(features - attributes);
  }

  private static int words(int bits) {
    return (bits + Long.SIZE - 1) / Long.SIZE;
  }
}
