package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.TableSubject;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * One table's models with random draws of its training labels. The other training rows stay in the
 * table without their labels, as a team's would. Each model runs once and its answers count as
 * logged, so that all models share a draw's mutants.
 */
final class FewLabels {
  static final List<Integer> SIZES = List.of(100, 300);
  static final int DRAWS = 10;

  private final Path home;
  private final Path work;
  private final long firstSeed;
  private final Compute compute;
  private final Map<String, String> trainingLabels;
  private final Map<String, String> truth;
  private final List<Input> testRows;
  private final Map<String, Answers> models = new LinkedHashMap<>();

  private record Answers(Map<String, Prediction> training, Map<String, Prediction> test) {}

  /** A model's results per draw, where {@code prepare} got its predictions and where it did not. */
  record Results(List<Trial.Result> informed, List<Trial.Result> blind) {}

  FewLabels(Path home, List<String> names, Path work, long firstSeed, Compute compute) {
    this.home = home;
    this.work = work;
    this.firstSeed = firstSeed;
    this.compute = compute;
    trainingLabels = LabelFile.read(home.resolve("train-labels.csv")).byId();
    truth = LabelFile.read(home.resolve("test-labels.csv")).byId();
    testRows = List.copyOf(whole(Optional.empty(), "test").rows().values());
    Set<String> drawn =
        SIZES.stream()
            .flatMap(size -> seeds().stream().flatMap(seed -> draw(size, seed).stream()))
            .collect(Collectors.toSet());
    for (String name : names) {
      Optional<Path> model = Optional.of(new TableTrial(home, home, name).modelFile());
      models.put(
          name,
          new Answers(
              answers(whole(model, "train"), drawn::contains),
              answers(whole(model, "test"), id -> true)));
    }
  }

  /** By the model's name. */
  Map<String, Results> run(int size) {
    Map<String, Results> results = new LinkedHashMap<>();
    for (long seed : seeds()) {
      Trained trained = train(size, seed);
      Map<String, List<Outcome>> outcomes = new LinkedHashMap<>();
      Judgement.forEach(
          trained.kind(), testRows, Progress.SILENT, (row, own) -> outcomes.put(row.id(), own));
      try (Bundle blind = prepare(trained, Map.of(), "blind.bundle")) {
        models.forEach(
            (name, answers) -> {
              Results own =
                  results.computeIfAbsent(
                      name, key -> new Results(new ArrayList<>(), new ArrayList<>()));
              own.blind.add(score(blind, outcomes, answers.test));
              try (Bundle informed = prepare(trained, answers.training, "informed.bundle")) {
                own.informed.add(score(informed, outcomes, answers.test));
              }
            });
      }
    }
    return results;
  }

  private List<Long> seeds() {
    return LongStream.range(firstSeed, firstSeed + DRAWS).boxed().toList();
  }

  private List<String> draw(int size, long seed) {
    return Seeds.sample(List.copyOf(trainingLabels.keySet()), size, Seeds.stream(seed, "few"));
  }

  private TableSubject whole(Optional<Path> model, String split) {
    return TableTrial.read(
        home, model, home.resolve(split + ".csv.gz"), home.resolve(split + "-labels.csv"), compute);
  }

  private Map<String, Prediction> answers(TableSubject subject, Predicate<String> wanted) {
    Map<String, Prediction> answers = new HashMap<>();
    subject
        .probabilities(wanted, compute)
        .forEach((id, p) -> answers.put(id, new Prediction(Outcome.largest(p, 0, p.length), p)));
    return answers;
  }

  private Trained train(int size, long seed) {
    Path labels = work.resolve("few.csv");
    CsvOutput.write(
        labels,
        List.of("id", "label"),
        draw(size, seed).stream().map(id -> List.of(id, requireNonNull(trainingLabels.get(id)))));
    TableSubject subject =
        TableTrial.read(home, Optional.empty(), home.resolve("train.csv.gz"), labels, compute);
    return TableKind.train(
        subject, TableRecipe.named(Methods.DEFAULT), seed, compute, Progress.SILENT);
  }

  private Bundle prepare(Trained trained, Map<String, Prediction> logged, String name) {
    Path file = work.resolve(name);
    Preparation.write(trained, Policy.DEFAULT, logged, ReferenceMode.AUTO, file, Progress.SILENT);
    return Bundle.open(file);
  }

  /** The only step that uses test labels. */
  private Trial.Result score(
      Bundle bundle, Map<String, List<Outcome>> outcomes, Map<String, Prediction> answers) {
    Featurizer featurizer = bundle.featurizer();
    List<Features> features = new ArrayList<>();
    outcomes.forEach(
        (id, own) ->
            features.add(featurizer.of(id, answered(own, requireNonNull(answers.get(id))))));
    return Trial.Result.againstLeastConfidence(bundle, features, truth);
  }

  private static List<Outcome> answered(List<Outcome> outcomes, Prediction answer) {
    List<Outcome> all = new ArrayList<>(outcomes);
    all.set(
        0, new Outcome(all.get(0).group(), new int[] {answer.answer()}, answer.logProbabilities()));
    return all;
  }
}
