package dev.mutarank.engine.rank.internal;

import static dev.mutarank.engine.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.Scorer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Learns a ranker from live labels, for files and streams alike. Each {@link Recipe} gets a {@link
 * Trial} on later labels. The best wins if it beats the bundle's first ranker there, and is then
 * fitted on all labels. The same labels always give the same ranker. Thread-safe.
 */
public final class Learner {
  /** The newest so many labels count. */
  public static final int MOST_LABELS = 20_000;

  private static final int FEWEST_LABELS = 20;
  private static final int TREES = 32;
  private static final double TOLERATED_TYPOS = 0.02;

  /** Leaves room for the rest of a record under 4 MiB. */
  private static final int LARGEST_RANKER = 3 << 20;

  private final AnswerView task;
  private final List<String> classes;
  private final Ranker first;
  private final Scorer firstScorer;
  private final List<Example> reference;
  private final boolean hasSupport;
  private final long seed;

  /**
   * {@code hasSupport} says whether vectors start with the support that live labels nearby give
   * each class.
   */
  public Learner(
      Featurizer featurizer, Ranker first, ReferenceVectors sample, boolean hasSupport, long seed) {
    this.hasSupport = hasSupport;
    this.first = first;
    this.seed = seed;
    task = featurizer.task();
    classes = featurizer.layout().classes();
    firstScorer = first.load(featurizer);
    reference =
        IntStream.range(0, sample.labels().length)
            .mapToObj(i -> Example.ofReference(sample.vectors().get(i), sample.labels()[i]))
            .toList();
  }

  /** Holds a contest on the labels, which are in the order of their arrival. */
  public Contest hold(List<LiveLabel> all) {
    List<LiveLabel> labels = usable(all);
    int unscored = (int) labels.stream().filter(LiveLabel::trainedOn).count();
    if (labels.size() - unscored < FEWEST_LABELS) {
      return new Contest(
          Optional.empty(),
          "a contest needs %d live labels that the bundle was not prepared with, and there are %d"
              .formatted(FEWEST_LABELS, labels.size() - unscored));
    }
    Optional<String> misspelled =
        misspelled(labels.stream().map(LiveLabel::label).toList(), classes);
    if (misspelled.isPresent()) {
      return new Contest(Optional.empty(), misspelled.get());
    }

    Lessons lessons = Lessons.of(labels, reference, classes, firstScorer, hasSupport);
    List<Trial> trials =
        Stream.of(Recipe.values())
            .filter(recipe -> recipe != Recipe.WITH_REFERENCE || !reference.isEmpty())
            .map(
                recipe ->
                    Trial.of(recipe, lessons, unscored, Seeds.stream(seed, "trial/" + recipe)))
            .sorted(Comparator.comparingDouble(Trial::gain).reversed())
            .toList();
    Trial best = trials.get(0);
    String figures =
        String.format(
            Locale.ROOT,
            "Log loss saved on %,d later labels: %s",
            best.gains().getN(),
            trials.stream().map(Trial::inWords).collect(Collectors.joining(", ")));
    if (!isWon(best)) {
      return new Contest(
          Optional.empty(), "live mutants did not beat the first ranker. " + figures);
    }
    String how =
        best.gain() > best.standardError() ? "won" : "lead by no clear margin yet, but serve";
    return new Contest(
        Optional.of(refit(best, lessons)),
        String.format(
            Locale.ROOT,
            "live mutants %s, and are fitted on %,d live labels. %s%s",
            best.gain() > 0 ? how : "tie with confidence, so they serve",
            labels.size(),
            figures,
            best.audits()));
  }

  /**
   * Says what is wrong if labels seem to misspell the classes, so that they would all count as
   * mistakes: none of several names is a class, or more than a few differ from one only in letter
   * case.
   */
  public static Optional<String> misspelled(List<String> labels, List<String> classes) {
    Set<String> known = Set.copyOf(classes);
    Map<String, String> byLowerCase =
        classes.stream()
            .collect(Collectors.toMap(Learner::lowerCase, name -> name, (one, other) -> one));
    List<String> strange = labels.stream().filter(label -> !known.contains(label)).toList();
    List<String> nearly =
        strange.stream().filter(label -> byLowerCase.containsKey(lowerCase(label))).toList();
    if (nearly.size() > TOLERATED_TYPOS * labels.size()) {
      return Optional.of(
          "%d labels differ from a class only in letter case, as %s does from %s; correct them"
              .formatted(
                  nearly.size(),
                  quote(nearly.get(0)),
                  quote(requireNonNull(byLowerCase.get(lowerCase(nearly.get(0)))))));
    }
    return strange.size() < labels.size() || Set.copyOf(strange).size() < 2
        ? Optional.empty()
        : Optional.of(
            "no label is a class of the model: the first is %s, and the classes are %s; correct the labels, or prepare again with --classes"
                .formatted(quote(strange.get(0)), quote(String.join(", ", classes))));
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /**
   * Confidence has learned nothing, and live mutants need labels of their own choosing to show
   * their worth, so there they win any close call.
   */
  private boolean isWon(Trial best) {
    return best.gain() > (first.method().equals(Methods.CONFIDENCE) ? -best.standardError() : 0);
  }

  /**
   * The newest labels with vectors of the bundle's width. Those that it was trained on come first.
   */
  private List<LiveLabel> usable(List<LiveLabel> all) {
    List<LiveLabel> newest =
        all.stream()
            .skip(Math.max(0, all.size() - MOST_LABELS))
            .filter(label -> !label.features().isNoClass())
            .map(
                label ->
                    new LiveLabel(
                        label.features(),
                        task.classOf(label.features(), label.label()),
                        label.auditChance(),
                        label.trainedOn()))
            .toList();
    int width =
        reference.isEmpty()
            ? newest.stream().mapToInt(label -> label.features().vector().length).max().orElse(0)
            : reference.get(0).vector().length;
    return newest.stream()
        .filter(label -> label.features().vector().length == width)
        .sorted(Comparator.comparing(label -> !label.trainedOn()))
        .toList();
  }

  /** Many classes make large leaves, so the trees are grown coarser until they fit. */
  private Ranker refit(Trial winner, Lessons lessons) {
    int count = lessons.labels().size();
    for (int coarseness = 1; ; coarseness *= 2) {
      LiveMutants mutants =
          lessons.fit(
              winner.recipe(), count, TREES, coarseness, Seeds.stream(seed, "live mutants"));
      Ranker ranker = LiveRanker.of(first, mutants, winner.calibration());
      if (ranker.parameters().length <= LARGEST_RANKER || coarseness > count) {
        return ranker;
      }
    }
  }
}
