package dev.mutarank.engine.source;

import dev.mutarank.engine.BadInputException;
import java.util.Comparator;
import java.util.function.Consumer;
import java.io.File;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.util.HashMap;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import dev.mutarank.engine.files.Numbers;
import java.util.Optional;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.Set;
import java.util.stream.Stream;
import java.io.UncheckedIOException;
import static java.util.Objects.requireNonNull;

/**
 * A folder with one file per input, at any depth.
 *
 * @param paths of its files below the root, sorted
 */
public record Folder(Path root, Content content, List<String> paths, FileIds ids) implements Source {
  private static final Pattern SIDE_FILE = Pattern.compile("(?is).*\\.(csv|tsv|jsonl?|parquet|bundle)(\\.gz)?");

  /** The folder's commonest sort of file; empty if it has none, or is a graph. With {@code anyIsText}, other names count as texts. */
  static Optional<Folder> find(Path root, boolean anyIsText) {
    if (Stream.of("nodes", "edges").flatMap(name -> Stream.of(name + ".csv", name + ".csv.gz")).anyMatch(name -> Files.exists(root.resolve(name)))) {
      return Optional.empty();
    }
    List<String> all = list(root);
    return Stream.of(Content.values())
        .map(content -> new Folder(root, content, all.stream().filter(content.names()).toList(), FileIds.PATH))
        .max(Comparator.comparing(folder -> folder.paths.size()))
        .map(best -> best.paths.isEmpty() && anyIsText
            ? new Folder(root, Content.TEXT, all.stream().filter(SIDE_FILE.asMatchPredicate().negate()).toList(), FileIds.PATH)
            : best)
        .filter(folder -> !folder.paths.isEmpty());
  }

  @Override
  public Folder named(FileIds style) {
    return new Folder(root, content, paths, style);
  }

  @Override
  public FileIds idsLike(Set<String> known) {
    return Stream.of(FileIds.values())
        .max(Comparator.comparing(style -> paths.stream().map(style::of).filter(known::contains).count()))
        .orElseThrow();
  }

  /** Each file's label is the name of its first folder. */
  public Map<String, String> labels() {
    Map<String, String> labels = new LinkedHashMap<>();
    paths.stream().filter(path -> path.contains("/"))
        .forEach(path -> labels.put(ids.of(path), Numbers.wholeForm(path.substring(0, path.indexOf('/')))));
    if (Set.copyOf(labels.values()).size() < 2) {
      throw new BadInputException(root + " has no folder per class; give --labels, a file of id,label");
    }
    return labels;
  }

  @Override
  public long count() {
    return paths.size(); }

@Override public boolean hasIds() { return true; }

  @Override
  public void forEach(Consumer<Entry> action) {
    Map<String, String> seen = new HashMap<>();
    for (String path : paths) {
      String other = seen.put(ids.of(path), path);
      if (other != null) {
        throw new BadInputException("%s and %s in %s would share an id; rename one, or pass --file-ids path".formatted(other, path, root));
      }
      Path file = root.resolve(path);
      action.accept(new Entry(ids.of(path), () -> content.data(file), problem -> new BadInputException(file + ": " + problem)));
    }
  }

  /** Leaves out what file managers and notebooks put beside a user's files. */
  private static List<String> list(Path root) {
    try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(Files::isRegularFile)
          .map(file -> root.relativize(file).toString().replace(File.separatorChar, '/'))
          .filter(path -> !("/" + path).contains("/.") && !path.contains("__MACOSX/"))
          .sorted().toList();
    } catch (IOException e) {
      throw BadInputException.cannot("read", root, e);
    } catch (UncheckedIOException e) {
      throw BadInputException.cannot("read", root, requireNonNull(e.getCause()));
    }
  }
}
