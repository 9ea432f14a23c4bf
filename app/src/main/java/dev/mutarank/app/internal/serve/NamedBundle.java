package dev.mutarank.app.internal.serve;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.streams.kafka.Deployment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code --bundle NAME=FILE}. The name is the model's Kafka prefix, path and metrics label. */
record NamedBundle(String name, Path file) {
  private static final Pattern NAMED = Pattern.compile("([^=/\\\\]*)=(.*)", Pattern.DOTALL);
  private static final List<String> ROOT_ROUTES =
      List.of("health", "ready", "metrics", "models", "openapi.json");

  /** Empty for a lone bundle without a name. */
  static List<NamedBundle> parse(List<String> values) {
    List<NamedBundle> all = new ArrayList<>();
    for (String value : values) {
      Matcher parts = NAMED.matcher(value);
      if (parts.matches() && !exists(value)) {
        NamedBundle bundle = checked(parts.group(1), parts.group(2));
        all.forEach(bundle::requireApart);
        all.add(bundle);
      } else if (values.size() > 1) {
        throw new BadInputException(
            "--bundle %s %s; with several bundles, write each as NAME=FILE"
                .formatted(
                    value, parts.matches() ? "is a file, and so has no name" : "has no name"));
      }
    }
    return all;
  }

  ModelSettings settings(
      ModelOptions options, Deployment cluster, ModelOptions.Shared shared, Progress progress) {
    Deployment deployment = new Deployment(cluster.servers(), name, cluster.settings());
    try {
      return options.settings(file, deployment, shared, new ModelProgress(name, progress));
    } catch (BadInputException e) {
      throw new BadInputException(name + ": " + e.getMessage(), e);
    }
  }

  private static boolean exists(String path) {
    try {
      return Files.exists(Path.of(path));
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static NamedBundle checked(String name, String file) {
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
      throw new BadInputException(
          "--bundle has the name %s; use up to 100 letters, digits, dots, dashes and underscores, and start with a letter or digit"
              .formatted(quote(name)));
    }
    if (ROOT_ROUTES.contains(name)) {
      throw new BadInputException(
          "--bundle has the name %s, but /%s is the process's own route; choose another name"
              .formatted(quote(name), name));
    }
    if (file.isEmpty()) {
      throw new BadInputException("--bundle " + name + "= names no file; write NAME=FILE");
    }
    return new NamedBundle(name, Path.of(file));
  }

  private void requireApart(NamedBundle earlier) {
    if (name.equals(earlier.name)) {
      throw new BadInputException(
          "two bundles have the name " + quote(name) + "; give each its own");
    }
    if (folded().equals(earlier.folded())) {
      throw new BadInputException(
          "the names %s and %s would collide, since Kafka takes dots for underscores and some disks ignore case; change one"
              .formatted(quote(earlier.name), quote(name)));
    }
  }

  private String folded() {
    return name.toLowerCase(Locale.ROOT).replace('.', '_');
  }
}
