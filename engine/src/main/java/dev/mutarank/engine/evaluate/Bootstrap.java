package dev.mutarank.engine.evaluate;

import dev.mutarank.engine.Seeds;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Resamples of the evaluated inputs. Every order gets the same ones, so that differences are
 * paired.
 *
 * @param draws how many resamples there are
 */
public record Bootstrap(int inputs, int draws, long seed) {
  private static final int MOST_DRAWS = 1000;
  private static final int FEWEST_DRAWS = 100;
  private static final int WORK = 10_000_000;

  /** Takes fewer resamples of a large set, whose intervals are narrow anyway. */
  public static Bootstrap of(int inputs, long seed) {
    return new Bootstrap(inputs, Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, WORK / inputs)), seed);
  }

  /** The order under each resample. */
  public Stream<Ordering> resamples(Ordering ordering) {
    return IntStream.range(0, draws)
        .mapToObj(
            draw -> {
              int[] counts = new int[inputs];
              Seeds.stream(seed, "bootstrap/" + draw)
                  .ints(inputs, 0, inputs)
                  .forEach(input -> counts[input]++);
              return ordering.resample(counts);
            });
  }

  /** Per resample, how far the APFD of {@code ordering} is above that of {@code baseline}. */
  public double[] gains(Ordering ordering, Ordering baseline) {
    double[] base = resamples(baseline).mapToDouble(Ordering::apfd).toArray();
    double[] own = resamples(ordering).mapToDouble(Ordering::apfd).toArray();
    return IntStream.range(0, draws).mapToDouble(draw -> own[draw] - base[draw]).toArray();
  }

  public Estimate gain(Ordering ordering, Ordering baseline) {
    return Estimate.of(ordering.apfd() - baseline.apfd(), gains(ordering, baseline));
  }
}
