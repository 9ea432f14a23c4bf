package dev.mutarank.relations;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Runs functions on random arrays and their follow-ups. A violation is proof; a pass is not. */
final class Checker implements AutoCloseable {
  static final int TRIALS = 300;

  private static final int PATIENCE_SECONDS = 5;
  private static final int FEWEST_RUNS = TRIALS / 10;

  private final URLClassLoader loader;
  private final long seed;

  /** What came of testing one relation. */
  sealed interface Finding {
    record Held(int runs) implements Finding {}

    record Broken(List<double[]> input, double before, List<double[]> followUp, double after)
        implements Finding {}

    record Untested(String cause) implements Finding {}
  }

  /** The functions see these jars and the JDK, and nothing of mutarank. */
  Checker(List<Path> classpath, long seed) {
    this.seed = seed;
    loader =
        new URLClassLoader(
            classpath.stream().map(Checker::url).toArray(URL[]::new),
            ClassLoader.getPlatformClassLoader());
  }

  /** A function that never returns is left on a thread that does not keep the program alive. */
  Finding check(NumericFunction function, Relation relation) throws InterruptedException {
    FutureTask<Finding> work = new FutureTask<>(() -> test(function, relation));
    Thread thread = new Thread(work, "relations-check");
    thread.setDaemon(true);
    Thread onExit =
        new Thread(
            () -> {
              System.err.println(
                  "error: the program was ended while "
                      + Relations.printable(function.name())
                      + " ran; leave it out with --function");
              Runtime.getRuntime().halt(Relations.BROKEN);
            });
    Runtime.getRuntime().addShutdownHook(onExit);
    thread.start();
    try {
      return work.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      work.cancel(true);
      return new Finding.Untested("it did not finish in " + PATIENCE_SECONDS + " s");
    } catch (ExecutionException e) {
      return new Finding.Untested(
          "it cannot be loaded (" + e.getCause() + "); add what it needs with --classpath");
    } finally {
      Runtime.getRuntime().removeShutdownHook(onExit);
    }
  }

  Map<Relation, Finding> check(NumericFunction function, Set<Relation> relations)
      throws InterruptedException {
    Map<Relation, Finding> findings = new EnumMap<>(Relation.class);
    for (Relation relation : relations) {
      findings.put(relation, check(function, relation));
    }
    return findings;
  }

  /** Short arrays of small numbers come first, so that a counterexample is easy to read. */
  private Finding test(NumericFunction function, Relation relation) {
    if (relation == Relation.INVERTIVE && function.takesWholeNumbers()) {
      return new Finding.Untested("whole numbers have no reciprocals");
    }
    Random random = new Random(seed);
    String cause = "it gives no finite number";
    int runs = 0;
    double largestResult = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      int length = 2 + trial * 11 / TRIALS;
      int largest = trial % 2 == 0 ? 9 : 100;
      boolean whole = function.takesWholeNumbers() || trial % 3 != 2;
      DoubleSupplier element =
          () -> 1 + random.nextInt(largest) + (whole ? 0 : random.nextInt(8) / 8.0);
      List<double[]> input =
          Stream.generate(() -> DoubleStream.generate(element).limit(length).toArray())
              .limit(function.arrays())
              .toList();
      List<double[]> followUp = relation.followUp(input, random, element);
      double before = Double.NaN;
      double after = Double.NaN;
      try {
        before = function.call(loader, input);
        after = function.call(loader, followUp);
      } catch (ReflectiveOperationException e) {
        cause =
            "it throws " + Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName();
      }
      // Any other change may lead out of a function's domain, but a shuffle must not.
      if (Double.isFinite(before) && (Double.isFinite(after) || relation == Relation.PERMUTATIVE)) {
        largestResult = Math.max(largestResult, Math.abs(before));
        runs++;
        double tolerance = function.usesFloats() ? 1e-4 : 1e-9;
        double floor = largestResult > 0 ? Math.min(1, largestResult) : 1e-3;
        if (!Double.isFinite(after) || !relation.holds(before, after, tolerance, floor)) {
          return new Finding.Broken(input, before, followUp, after);
        }
      }
    }
    return runs < FEWEST_RUNS ? new Finding.Untested(cause) : new Finding.Held(runs);
  }

  private static URL url(Path path) {
    try {
      return path.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UsageException(path + " cannot be put on a class path; rename it", e);
    }
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
