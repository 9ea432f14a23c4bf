package dev.mutarank.app.internal.answers;

import static dev.mutarank.engine.BadInputException.quote;

import dev.mutarank.app.internal.offline.LabelsSoFar;
import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.internal.ClassSpelling;
import dev.mutarank.engine.task.internal.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A user's labels.
 *
 * @param source their files, for messages
 * @param chances of the audit items, labeled or not
 * @param random whether the labeled inputs are a uniform sample
 */
record GivenLabels(
    String source, Map<String, String> byId, Map<String, Double> chances, boolean random) {
  /**
   * Weights that add up to this share of the inputs or less, or to as many times more, are not
   * those of a whole draw.
   */
  private static final double OFF = 0.65;

  String of(String id) {
    return byId.getOrDefault(id, "");
  }

  boolean isDrawn(String id) {
    return chances.containsKey(id) || (random && byId.containsKey(id));
  }

  /**
   * 0 for an input that was not drawn at random, from so many. The labels must all be {@link
   * #among} them.
   */
  double chanceOf(String id, long inputs) {
    return random && isDrawn(id)
        ? Math.min(1, (double) byId.size() / inputs)
        : chances.getOrDefault(id, 0.0);
  }

  /** Without the labels of other inputs. */
  GivenLabels among(Predicate<String> isInput) {
    Map<String, String> own = new HashMap<>(byId);
    own.keySet().removeIf(isInput.negate());
    return new GivenLabels(source, own, chances, random);
  }

  GivenLabels spelledAs(List<String> classes) {
    ClassSpelling spelling = new ClassSpelling(classes);
    Map<String, String> spelled = new HashMap<>(byId);
    spelled.replaceAll((id, label) -> spelling.ofLabel(label));
    return new GivenLabels(source, spelled, chances, random);
  }

  /** Labels that misspell the classes would all count as mistakes. */
  void check(Task task, Progress progress) {
    LabelsSoFar.check(source, List.copyOf(byId.values()), task, progress);
  }

  /** Labels and audits must be about these inputs. */
  void checkIds(Predicate<String> isInput, long inputs, Progress progress) {
    chances.keySet().stream()
        .filter(isInput.negate())
        .sorted()
        .findFirst()
        .ifPresent(
            id -> {
              throw new BadInputException(
                  "the audit item %s is not among the inputs; give the inputs that the audits were drawn from"
                      .formatted(quote(id)));
            });
    List<String> strangers = byId.keySet().stream().filter(isInput.negate()).sorted().toList();
    if (!byId.isEmpty() && strangers.size() == byId.size()) {
      throw new BadInputException(
          "%s labels none of the inputs, but ids such as %s; give both the same ids, or name their column with --id-column"
              .formatted(source, quote(strangers.get(0))));
    }
    if (!strangers.isEmpty()) {
      progress.warn(
          Wording.format(
              "left out %,d labels whose ids, such as %s, are not among the inputs",
              strangers.size(), quote(strangers.get(0))));
    }
    double covered = chances.values().stream().mapToDouble(chance -> 1 / chance).sum() / inputs;
    if (!chances.isEmpty() && (covered < OFF || covered > 1 / OFF)) {
      progress.warn(
          Wording.format(
              "the audits stand for %.0f%% of these inputs, so the figures may be biased; keep every drawn row, labeled or not, and use the inputs that they were drawn from",
              100 * covered));
    }
  }
}
