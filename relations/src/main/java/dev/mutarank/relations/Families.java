package dev.mutarank.relations;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Says which functions are related: those whose names mean the same, whichever library or overload
 * they are from.
 */
final class Families {
  /**
   * The first that matches a name decides. Skewness goes with kurtosis, and a minimum with its
   * maximum.
   */
  private static final List<Pattern> MEANINGS =
      Stream.of(
              "index|argm|idx|maxpos|minpos",
              "test|paired|whitney|wilcoxon|smirnov|homosced|comparison",
              "skew|kurt",
              "median|percentile|quantile|mode",
              "cov|corr",
              "var|std|deviation|dispersion",
              "log",
              "entropy|divergence|information",
              "hash",
              "dist|diff|error|mse|loss|^ss[rt]",
              "cos|angle",
              "dot|inner|combination|scalar|vectorproduct",
              "norm|length|magnitude|rms|rootmean|sq",
              "max|min",
              "mean|av[eg]",
              "prod",
              "sum|total|add")
          .map(Pattern::compile)
          .toList();

  private Families() {}

  static String of(NumericFunction function) {
    String owner = function.code().owner().name;
    String method = function.code().method().name.toLowerCase(Locale.ROOT);
    String simpleName =
        owner.substring(Math.max(owner.lastIndexOf('/'), owner.lastIndexOf('$')) + 1);
    return Stream.of(method, simpleName.toLowerCase(Locale.ROOT))
        .flatMap(name -> MEANINGS.stream().filter(meaning -> meaning.matcher(name).find()))
        .map(Pattern::pattern)
        .findFirst()
        .orElse(method)
        .replaceFirst("\\|.*", "");
  }
}
