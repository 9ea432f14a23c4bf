package dev.mutarank.app.internal.answers;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.internal.offline.BundleOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.quality.internal.AuditDraw;
import dev.mutarank.engine.quality.internal.Observed;
import dev.mutarank.engine.quality.internal.Population;
import dev.mutarank.engine.quality.internal.Standing;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Every input of a batch with its answer and score, from a bundle's ranker or else from the model's
 * own confidence.
 */
final class ScoredBatch {
  private final Task task;
  private final Population.Counter counter = new Population.Counter();
  private final Map<String, Observed> inputs = new TreeMap<>();
  private final GivenLabels labels;

  private ScoredBatch(Task task, GivenLabels labels) {
    this.task = task;
    this.labels = labels;
  }

  static ScoredBatch ofBundle(BundleOptions options, LabelOptions given, Progress progress) {
    try (Bundle bundle = options.open()) {
      Task task = bundle.task();
      ScoredBatch batch = new ScoredBatch(task, given.read(file -> options.labels(bundle, file)));
      batch.labels.check(task, progress);
      Scorer scorer =
          Methods.named(bundle.ranker().method()).givesProbabilities()
              ? bundle.ranker().load(bundle.featurizer())
              : Features::doubt;
      options.forEach(
          bundle,
          id -> true,
          progress,
          input ->
              batch.add(input.id(), task.answer(input), scorer.score(input), task.rival(input)));
      return batch.checked(progress);
    }
  }

  /** Only a model of classes has a doubt that is its chance of a mistake. */
  static ScoredBatch ofLog(Log log, GivenLabels labels, Progress progress) {
    ScoredBatch batch = new ScoredBatch(log.task(), labels);
    if (log instanceof ClassLog classes) {
      Classification task = classes.task();
      classes
          .byId()
          .forEach(
              (id, logged) -> {
                Answer answer = task.answer(logged);
                batch.add(id, answer, task.doubt(answer), task.runnerUp(answer));
              });
    } else {
      log.ids().forEach(id -> batch.add(id, log.answer(id), Double.NaN, ""));
    }
    return batch.checked(progress);
  }

  GivenLabels labels() {
    return labels;
  }

  List<Observed> draw(int count, long seed) {
    return AuditDraw.of(task, List.copyOf(inputs.values()), count, seed);
  }

  Standing standing() {
    GivenLabels own = labels.among(inputs::containsKey);
    return Standing.of(
        task,
        counter.population(),
        Stream.concat(
                labels.chances().keySet().stream(),
                inputs.keySet().stream().filter(labels.byId()::containsKey))
            .distinct()
            .map(id -> requireNonNull(inputs.get(id)).drawnWith(own.chanceOf(id, inputs.size())))
            .toList());
  }

  private void add(String id, Answer answer, double score, String rival) {
    counter.add(task.stratum(answer.text()), score, task.stratum(rival), 1);
    inputs.put(id, new Observed(id, answer, score, 0, labels.of(id)));
  }

  private ScoredBatch checked(Progress progress) {
    if (inputs.isEmpty()) {
      throw new BadInputException("there is no input to judge; check --inputs");
    }
    labels.checkIds(inputs::containsKey, inputs.size(), progress);
    return this;
  }
}
