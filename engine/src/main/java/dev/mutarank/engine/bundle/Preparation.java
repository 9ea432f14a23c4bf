package dev.mutarank.engine.bundle;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.bundle.internal.LabelAgreement;
import dev.mutarank.engine.bundle.internal.LoggedAnswers;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.AnswerRule;
import dev.mutarank.engine.kind.internal.BatchScorer;
import dev.mutarank.engine.kind.internal.FirstPass;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.rank.Evidence;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Pool;
import dev.mutarank.engine.rank.PoolFit;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.engine.rank.internal.ReferenceVectors;
import dev.mutarank.engine.targets.internal.TaskKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The half of {@code prepare} that is the same for every kind: pool, first ranker and bundle file.
 */
public final class Preparation {
  private static final int UNLABELED_SAMPLE = 2_000;
  private static final int FEWEST_FOR_A_FORECAST = 50;

  private Preparation() {}

  public static void write(Trained trained, ReferenceMode mode, Path out, Progress progress) {
    write(trained, Policy.DEFAULT, Map.of(), mode, out, progress);
  }

  /** {@code logged} holds production's predictions by id, which win over the model's. */
  public static void write(
      Trained trained,
      Policy policy,
      Map<String, Prediction> given,
      ReferenceMode mode,
      Path out,
      Progress progress) {
    write(trained, policy, new LoggedAnswers(given, given.values()), mode, out, progress);
  }

  /** As above, where some predictions are known to be about other inputs. */
  public static void write(
      Trained trained,
      Policy policy,
      LoggedAnswers log,
      ReferenceMode mode,
      Path out,
      Progress progress) {
    Map<String, Prediction> given = new HashMap<>(log.byId());
    given.values().removeIf(prediction -> !prediction.noClass().isEmpty());
    progress.note("Running mutants on " + trained.kind().device());
    Map<String, Prediction> logged =
        LoggedReference.isAboutThese(given, trained, progress) ? given : Map.of();
    BatchScorer<?> kind = scorer(trained.kind(), trained, policy);
    policy.check(kind.layout());
    Function<Input, ParsedInput> answered =
        input -> new ParsedInput(input).answeredBy(logged.get(input.id()));
    Map<Trained.Reference, PoolFit.Row> rows = runReference(trained, kind, answered, progress);
    List<Input> others =
        trained.kind().unlabeled().stream()
            .filter(input -> trained.kind().hasModel() || logged.containsKey(input.id()))
            .toList();
    List<Evidence> unlabeled = runSample(others, trained.seed(), kind, answered, progress);
    PoolFit fit = new PoolFit(kind.layout(), List.copyOf(rows.values()), unlabeled);
    rows.values().removeIf(row -> !row.evidence().isAnswered());
    if (!policy.trustsAnswers()) {
      LabelAgreement agreement = new LabelAgreement(kind.layout().classes());
      rows.values().forEach(row -> agreement.add(row.evidence().outcomes().get(0), row.label()));
      agreement.check("the model");
    }
    boolean allHeldOut = isHeldOut(mode, fit, select(rows, label -> !label.heldOut()), progress);
    PoolFit.Answers answers =
        trained.kind().hasModel() && logged.isEmpty()
            ? PoolFit.Answers.OWN_MODEL
            : switch (trained.kind().sight()) {
              case PART -> PoolFit.Answers.LOGGED;
              case WHOLE -> PoolFit.Answers.LOGGED_OF_SAME_INPUTS;
              case EMBEDDING -> PoolFit.Answers.LOGGED_WITH_EMBEDDINGS;
            };
    Pool pool =
        fit.pool(
            select(rows, label -> allHeldOut || label.heldOut()),
            answers,
            log.all().stream().filter(prediction -> prediction.noClass().isEmpty()).toList(),
            progress);
    Featurizer featurizer = new Featurizer(kind.layout(), pool);

    List<Labeled> reference = new ArrayList<>();
    rows.forEach(
        (label, row) ->
            reference.add(
                new Labeled(
                    featurizer.of(row.evidence()), row.label(), allHeldOut || label.heldOut())));
    Ranker ranker = Ranker.fit(trained.method(), featurizer, reference, trained.seed(), progress);
    if (ranker.method().equals(Methods.DEFAULT) && unlabeled.size() >= FEWEST_FOR_A_FORECAST) {
      progress.note(
          forecast(unlabeled.stream().map(featurizer::of).toList(), ranker.load(featurizer)));
    }
    ReferenceVectors vectors =
        ReferenceVectors.sample(trained.kind(), trained.reference(), trained.seed());
    store(describe(kind, trained, pool, ranker), kind, reference, vectors, policy, out);
  }

  /**
   * For a task whose mutants {@code trained} on grades, and are pooled already. Of the policy, only
   * the time field and the trust count. The kind's type is internal.
   */
  public static <T> void write(TaskKind<T> judge, Trained trained, Policy given, Path out) {
    Policy policy = Policy.forTargets(given.timeField(), given.trustsAnswers());
    BatchScorer<?> kind =
        new BatchScorer<>(
            judge,
            NoveltyProbe.moved(
                NoveltyProbe.fit(trained.kind(), trained.reference(), trained.seed()), judge),
            new AnswerRule(
                policy.decision(),
                AnswerRule.Logs.IGNORED,
                policy.reader(judge.layout().classes())),
            FirstPass.NONE);
    Pool pool = new Pool(new double[] {1}, 0, new int[0]);
    Ranker ranker =
        Ranker.fit(
            Methods.DEFAULT,
            new Featurizer(kind.layout(), pool),
            List.of(),
            trained.seed(),
            Progress.SILENT);
    store(
        describe(kind, trained, pool, ranker), kind, List.of(), ReferenceVectors.NONE, policy, out);
  }

  private static BundleDescription describe(
      Kind<?> kind, Trained trained, Pool pool, Ranker ranker) {
    return new BundleDescription(
        kind.name(),
        trained.recipe(),
        trained.seed(),
        kind.layout(),
        pool,
        ranker,
        kind.labeledIds().stream().sorted().toList());
  }

  private static void store(
      BundleDescription description,
      Kind<?> kind,
      List<Labeled> reference,
      ReferenceVectors vectors,
      Policy policy,
      Path out) {
    ArchiveWriter.write(
        out,
        archive -> {
          archive.addJson(BundleDescription.PART, description);
          archive.addJson(ReferenceRow.PART, reference.stream().map(ReferenceRow::of).toList());
          archive.addJson(Policy.PART, policy);
          vectors.write(archive);
          kind.save(archive);
        });
  }

  private static <T> BatchScorer<T> scorer(Kind<T> kind, Trained trained, Policy policy) {
    return new BatchScorer<>(
        kind,
        NoveltyProbe.fit(kind, trained.reference(), trained.seed()),
        new AnswerRule(
            policy.decision(), AnswerRule.Logs.OPTIONAL, policy.reader(kind.layout().classes())),
        FirstPass.NONE);
  }

  private static Map<Trained.Reference, PoolFit.Row> runReference(
      Trained trained,
      BatchScorer<?> kind,
      Function<Input, ParsedInput> answered,
      Progress progress) {
    Map<Trained.Reference, PoolFit.Row> rows = new LinkedHashMap<>();
    kind.forEach(
        trained.reference(),
        answered.compose(Trained.Reference::input),
        progress,
        (label, outcomes) -> {
          Evidence evidence =
              Evidence.of(label.input().id(), kind.layout(), outcomes, label.fold());
          rows.put(label, new PoolFit.Row(evidence, label.label()));
        });
    return rows;
  }

  /** Only the pool needs these, so a recipe without one is spared the work. */
  private static List<Evidence> runSample(
      List<Input> inputs,
      long seed,
      BatchScorer<?> kind,
      Function<Input, ParsedInput> answered,
      Progress progress) {
    Layout layout = kind.layout();
    if (!layout.isPooled()) {
      return List.of();
    }
    List<Input> sample = Seeds.sample(inputs, UNLABELED_SAMPLE, Seeds.stream(seed, "unlabeled"));
    List<Evidence> evidence = new ArrayList<>();
    kind.forEach(
        sample,
        answered,
        progress,
        (input, outcomes) ->
            evidence.add(Evidence.of(input.id(), layout, outcomes, Evidence.ALL_FOLDS)));
    return evidence;
  }

  private static List<PoolFit.Row> select(
      Map<Trained.Reference, PoolFit.Row> rows, Predicate<Trained.Reference> wanted) {
    return rows.entrySet().stream()
        .filter(row -> wanted.test(row.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static boolean isHeldOut(
      ReferenceMode mode, PoolFit fit, List<PoolFit.Row> undeclared, Progress progress) {
    if (mode != ReferenceMode.AUTO || undeclared.isEmpty()) {
      return mode == ReferenceMode.HELD_OUT;
    }
    boolean memorised = fit.looksMemorised(undeclared);
    progress.note(
        memorised
            ? "Assuming that the model trained on the labels (--reference)"
            : "The model shows no memory of the labels, so they count as held out (--reference)");
    return !memorised;
  }

  /** The expected lift, taking the scores as the true chances of a mistake. */
  private static String forecast(List<Features> inputs, Scorer scorer) {
    int budget = inputs.size() / 10;
    double all = inputs.stream().mapToDouble(scorer::score).sum();
    double ours =
        inputs.stream().mapToDouble(input -> -scorer.score(input)).sorted().limit(budget).sum();
    double byConfidence =
        inputs.stream()
            .sorted(Comparator.comparingDouble(Features::doubt).reversed())
            .limit(budget)
            .mapToDouble(scorer::score)
            .sum();
    return String.format(
        Locale.ROOT,
        "Forecast: the model is wrong on %.0f%% of unlabeled inputs. The first 10%% of the queue holds %.0f%% of those mistakes; by confidence it would hold %.0f%%",
        100 * all / inputs.size(),
        -100 * ours / all,
        100 * byConfidence / all);
  }
}
