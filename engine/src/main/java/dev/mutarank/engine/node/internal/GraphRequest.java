package dev.mutarank.engine.node.internal;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.files.KnownLabels;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Folds;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.rank.Methods;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the kinds of edges and of whole graphs read alike from a user's request. */
public record GraphRequest(PrepareRequest request) {
  private static final double NEARLY_ALL = 0.9;

  /** What the labels and classes came to. */
  public record Labels(List<String> classes, KnownLabels known) {
    /** Each label's class by its number, in the order of the ids. */
    public Map<String, Integer> numbered() {
      Map<String, Integer> numbered = new TreeMap<>();
      known.byId().forEach((id, label) -> numbered.put(id, classes.indexOf(label)));
      return numbered;
    }

    /** Whether mutants can learn from them. If not, the user is warned. */
    public boolean areEnough(Progress progress) {
      return Folds.areEnough(
          known.byId().size(), Set.copyOf(known.byId().values()).size(), progress);
    }
  }

  public Path folder() {
    return request.data().path();
  }

  public GraphFiles files() {
    return request.options(NodeProvider.Options.class).files();
  }

  /**
   * The ids of the labels, and those of the predictions, where there are any. They show what an
   * input is.
   */
  public List<Set<String>> namedIds() {
    TableFiles quiet = request.data().table().withBadRowsTo(fault -> {});
    Set<String> labeled =
        request
            .data()
            .labels()
            .map(file -> LabelFile.read(file, quiet).byId().keySet())
            .orElse(Set.of());
    Set<String> answered = new HashSet<>();
    request
        .model()
        .logged()
        .map(PredictionFile::path)
        .or(request.model()::check)
        .map(file -> quiet.open(file, List.of()))
        .filter(table -> labeled.isEmpty() || table.id().isPresent())
        .ifPresent(table -> table.forEachAllowingRepeats((id, row) -> answered.add(id)));
    return Stream.of(labeled, answered).filter(ids -> !ids.isEmpty()).toList();
  }

  /** A few stray ids must not change the kind. They are refused once it is known. */
  public static boolean areNearlyAllAmong(List<Set<String>> named, Set<String> ids) {
    return named.stream()
        .allMatch(own -> own.stream().filter(ids::contains).count() >= NEARLY_ALL * own.size());
  }

  /** The published recipes are all for other kinds. */
  public void requireDefaultRecipe(String inputs) {
    if (!request.choices().recipe().equals(Methods.DEFAULT)) {
      throw new BadInputException(
          "there is no recipe %s for %s; leave --recipe out"
              .formatted(quote(request.choices().recipe()), inputs));
    }
  }

  /**
   * Reads the labels, from {@code fallback} if the user named no file. Each must be about an {@code
   * input}, such as an "edge", that {@code exists}. Where bad rows are skipped, others are left
   * out.
   */
  public KnownLabels labels(Optional<Path> fallback, String input, Predicate<String> exists) {
    PrepareRequest.Data data = request.data();
    KnownLabels all =
        KnownLabels.of(
            data.labels()
                .or(() -> fallback)
                .map(file -> LabelFile.read(file, data.table()))
                .orElseGet(() -> new LabelFile(folder(), Map.of())),
            data.heldOut(),
            data.table());
    Map<String, String> kept = new LinkedHashMap<>(all.byId());
    for (String id : all.byId().keySet()) {
      if (!exists.test(id)) {
        Path file = all.heldOut().contains(id) ? data.heldOut().orElseThrow() : all.path();
        request
            .choices()
            .badRows()
            .accept(
                new BadInputException(
                    "%s labels the unknown %s %s; add it to %s or remove the label"
                        .formatted(file, input, quote(id), folder())));
        kept.remove(id);
      }
    }
    return new KnownLabels(all.path(), kept, all.heldOut());
  }

  /** Tells the user the classes, and what it means if there are no labels. */
  public Labels conclude(List<String> classes, KnownLabels known, Progress progress) {
    progress.note(
        "Classes, in the order of the model's outputs (--classes): " + String.join(", ", classes));
    request.checkLabels(known.byId().size(), progress);
    return new Labels(classes, known);
  }
}
