package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.bundle.internal.Kinds;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Retraining;
import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.kind.internal.AnswerRule;
import dev.mutarank.engine.kind.internal.BatchScorer;
import dev.mutarank.engine.kind.internal.EventTime;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.kind.internal.PredictionReader;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.rank.Costs;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.rank.Reasons;
import dev.mutarank.engine.rank.internal.Learner;
import dev.mutarank.engine.rank.internal.ReferenceVectors;
import dev.mutarank.engine.slices.internal.Traits;
import dev.mutarank.engine.targets.internal.TaskKind;
import dev.mutarank.engine.task.internal.Answer;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.TargetTask;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A prepared model: its mutants, the feature layout and a first ranker. Thread-safe. */
public final class Bundle implements AutoCloseable {
  private final ArchiveReader archive;
  private final String id;
  private final BundleDescription description;
  private final Featurizer featurizer;
  private final Set<String> labeledIds;
  private @Nullable Map<String, String> labels;
  private @Nullable Predicate<String> held;
  private final KindProvider provider;
  private final Policy policy;
  private final Task task;
  private @Nullable List<Labeled> reference;

  private Bundle(ArchiveReader archive, BiFunction<Policy, List<String>, Policy> change) {
    this.archive = archive;
    description = archive.readJson(BundleDescription.PART, BundleDescription.class);

    labeledIds = new HashSet<>(description.labeledIds());
    provider = Kinds.named(description.kind());
    Policy own =
        archive.has(Policy.PART) ? archive.readJson(Policy.PART, Policy.class) : Policy.DEFAULT;
    List<String> classes = description.layout().classes();

    policy = change.apply(own, classes);
    Optional<TargetTask> targets = TaskKind.taskOf(archive);
    targets.ifPresent(found -> policy.checkFor(found, own));
    policy.check(description.layout());
    task = targets.map(Task.class::cast).orElseGet(() -> policy.task(classes));
    featurizer =
        new Featurizer(
            description.layout(),
            description.pool(),
            targets.isPresent() ? task : Classification.of(classes));
    // Another threshold or positive class gives other answers, whose verdicts must not mix with
    // these.
    id =
        archive.id()
            + (policy.decision().equals(own.decision())
                ? ""
                : "@" + policy.decision().favoured() + "=" + policy.decision().threshold())
            + (policy.positiveOf(classes).equals(own.positiveOf(classes))
                ? ""
                : "@" + classes.indexOf(policy.positiveOf(classes)));
  }

  /** Opens the file and checks all of it. No native library is loaded. */
  public static Bundle open(Path file) {
    return open(file, (policy, classes) -> policy);
  }

  /** As above, with a change to the stored policy, which is given the classes too. */
  public static Bundle open(Path file, BiFunction<Policy, List<String>, Policy> change) {
    ArchiveReader archive = ArchiveReader.open(file);
    try {
      return archive.assemble(() -> new Bundle(archive, change));
    } catch (RuntimeException e) {
      archive.close();
      throw e;
    }
  }

  /** A name that changes whenever the contents do. */
  public String id() {
    return id;
  }

  public long seed() {
    return description.seed();
  }

  public Costs costs() {
    return policy.costs();
  }

  public Policy policy() {
    return policy;
  }

  /** A new reader of logged predictions. Its type is internal. */
  public PredictionReader predictionReader() {
    return policy.reader(description.layout().classes());
  }

  /**
   * A new reader of the answer that an input's data holds, if it holds one. Its types are internal.
   */
  public Function<ParsedInput, Optional<Answer>> answerReader() {
    if (task instanceof Classification classes) {
      PredictionReader reader = predictionReader();
      return input -> input.logged(reader, repair -> {}).map(classes::answer);
    }
    return ((TargetTask) task)::logged;
  }

  /** The labels in a file or in a folder's folders, as the bundle spells them. */
  public Map<String, String> readLabels(Path path, TableFiles files) {
    if (task instanceof TargetTask) {
      return LabelFile.read(path, files.readingLabels(task::checked)).byId();
    }
    Map<String, String> read =
        new LinkedHashMap<>(labelsIn(path).orElseGet(() -> LabelFile.read(path, files).byId()));
    read.replaceAll((inputId, label) -> spellLabel(label));
    return read;
  }

  /** What makes the lines of its queue. */
  public Reasons reasons() {
    return new Reasons(description.layout(), task);
  }

  /**
   * The label as the bundle spells it, where one is True and the other 1, or tags are in another
   * order.
   */
  public String spellLabel(String label) {
    return label.isEmpty() ? label : task.spelled(label);
  }

  public Featurizer featurizer() {
    return featurizer;
  }

  /** Whether the input is one of the reference labels. */
  public boolean hasLabel(String inputId) {
    return labeledIds.contains(inputId);
  }

  /** The ranker that {@code prepare} fitted. */
  public Ranker ranker() {
    return description.ranker();
  }

  /** A ranker of any method, fitted on the bundle's reference rows. */
  public Ranker ranker(String method, Progress progress) {
    if (!serves(Methods.named(method))) {
      throw new BadInputException(
          "the method " + method + " is for models that give one class; use " + ranker().method());
    }
    return method.equals(ranker().method())
        ? ranker()
        : Ranker.fit(method, featurizer, reference(), description.seed(), progress);
  }

  /** Whether the method means anything for its task. */
  public boolean serves(Method method) {
    return task instanceof Classification
        || List.of(Methods.DEFAULT, Methods.CONFIDENCE).contains(method.name());
  }

  /** The reference rows, read on first use. */
  public synchronized List<Labeled> reference() {
    if (reference == null) {
      reference =
          archive.assemble(
              () ->
                  Arrays.stream(archive.readJson(ReferenceRow.PART, ReferenceRow[].class))
                      .map(ReferenceRow::toLabeled)
                      .toList());
    }
    return reference;
  }

  /** What learns better rankers than {@link #ranker} from live labels. Its type is internal. */
  public Learner learner() {
    return archive.assemble(
        () ->
            new Learner(
                featurizer,
                ranker(),
                ReferenceVectors.read(archive),
                provider.vectorsStartWithSupport(),
                seed()));
  }

  /** What its answers are, and when they are wrong. The type is internal. */
  public Task task() {
    return task;
  }

  /** What the numbers of its inputs' vectors mean. The type is internal. */
  public Traits traits() {
    return archive.assemble(() -> provider.traits(archive, description.layout().classes().size()));
  }

  /**
   * Whether its inputs are part of the bundle, as a graph's nodes are, and have no content of their
   * own.
   */
  public boolean holdsInputs() {
    return provider.holdsInputs();
  }

  /** What is particular to its kind of input. The type is internal. */
  public KindProvider provider() {
    return provider;
  }

  /** What draws its inputs, if they are shown as dots and lines. The type is internal. */
  public Optional<KindProvider.Drawer> drawer() {
    return archive.assemble(() -> provider.drawer(archive));
  }

  /** The model and its mutants, on a device. */
  public Kind<?> kind(Compute compute) {
    return archive.assemble(() -> scorer(provider.load(archive, compute)));
  }

  /** A new follower of what this bundle's inputs are scored against. It needs no device. */
  public Surroundings surroundings() {
    return provider.surroundings(archive);
  }

  /** Whether the bundle holds anything of the input: its label, its row or its node. */
  public synchronized boolean holds(String inputId) {
    if (held == null) {
      held = provider.holds(archive);
    }
    return hasLabel(inputId) || held.test(inputId);
  }

  /** Whether its kind shows inputs as a {@link View}, and not by their fields. */
  public boolean hasViews() {
    return provider.hasViews();
  }

  /**
   * The labels that a folder's folders give its files, under this bundle's ids; empty for any other
   * path or kind.
   */
  public Optional<Map<String, String>> labelsIn(Path folder) {
    return provider.labelsIn(archive, folder);
  }

  /** Hands over the selected inputs themselves, unless they are nodes. */
  public void forEachInput(Selection selection, Consumer<Input> action) {
    provider
        .inputs(
            archive,
            selection.withBadRowsTo(new BadRows(selection.skipBadRows(), Progress.SILENT)),
            Progress.SILENT)
        .forEach(
            entry -> {
              if (selection.wanted().test(entry.id())) {
                action.accept(entry.input().get().toInput());
              }
            });
  }

  /** The classes of the inputs that {@link #hasLabel} knows, read on first use. */
  public synchronized Map<String, String> labels() {
    if (labels == null) {
      labels = task instanceof Classification ? provider.labels(archive) : Map.of();
    }
    return labels;
  }

  /** The graph that the bundle was prepared on, if it is for nodes. */
  public Optional<Graph> graph() {
    return graph(Selection.UNLABELED);
  }

  /** The graph that the selected inputs are nodes of, if they are. */
  public Optional<Graph> graph(Selection selection) {
    return provider.graph(archive, selection);
  }

  /**
   * What can be trained again in the model's place; {@code features} are those of the selected
   * inputs.
   */
  public Retraining retraining(Selection selection, List<Features> features, Compute compute) {
    return provider
        .retraining(archive, selection, compute)
        .orElseGet(
            () ->
                new HeadRetraining(
                    features, embeddings(provider.load(archive, compute), selection), compute));
  }

  private <T> Map<String, float[]> embeddings(Kind<T> kind, Selection selection) {
    Map<String, float[]> byId = new HashMap<>();
    forEachInput(
        selection,
        input -> byId.put(input.id(), Vectors.joined(kind.embed(List.of(kind.decode(input))))));
    return byId;
  }

  /** Runs the mutants on the selected inputs. */
  public List<Features> features(Selection selection, Compute compute, Progress progress) {
    List<Features> features = new ArrayList<>();
    forEach(selection, compute, progress, features::add);
    return features;
  }

  /** As above, handing each input's features over and keeping none. */
  public void forEach(
      Selection selection, Compute compute, Progress progress, Consumer<Features> action) {
    forEach(selection, Map.of(), compute, progress, action);
  }

  /** As above, after the inputs' {@link Surroundings} have taken the {@code newLabels}. */
  public void forEach(
      Selection given,
      Map<String, String> newLabels,
      Compute compute,
      Progress progress,
      Consumer<Features> action) {
    BadRows badRows = new BadRows(given.skipBadRows(), progress);
    Selection selection = given.withBadRowsTo(badRows);
    KindProvider.Selected selected = provider.select(archive, selection, compute, progress);
    Surroundings around = surroundings();
    selected
        .kind()
        .follow(
            newLabels.entrySet().stream()
                .flatMap(label -> around.label(label.getKey(), label.getValue()).stream())
                .map(change -> new Surroundings.Logged(0, change.json()))
                .toList());
    FileTimes times = new FileTimes(provider.readsFields() ? policy.timeField() : "");
    BiConsumer<String, Judgement.Judged> featurize =
        (inputId, judged) ->
            action.accept(
                featurizer
                    .of(inputId, judged.outcomes())
                    .with(judged.vector(), times.next(judged))
                    .answering(judged.noClass()));
    BatchScorer<?> scorer = scorer(selected.kind());
    new FileScoring(
            scorer,
            selection,
            PredictionJoin.of(selection, task, policy, scorer.layout(), progress),
            featurize,
            progress)
        .run(selected.inputs());
    times.check();
    badRows.sumUp();
  }

  /** Runs this bundle's {@code kind} on the inputs. */
  public List<Features> features(Kind<?> kind, List<Input> inputs, Progress progress) {
    List<Features> features = new ArrayList<>();
    Judgement.forEach(
        kind,
        inputs,
        progress,
        (input, outcomes) -> features.add(featurizer.of(input.id(), outcomes)));
    return features;
  }

  private BatchScorer<?> scorer(LoadedKind<?> kind) {
    return task instanceof TargetTask targets
        ? scorer(TaskKind.read(kind, targets, archive), AnswerRule.Logs.IGNORED)
        : scorer(kind, AnswerRule.Logs.REQUIRED_WITHOUT_MODEL);
  }

  private <T> BatchScorer<T> scorer(LoadedKind<T> kind, AnswerRule.Logs logs) {
    BatchScorer<T> scorer =
        new BatchScorer<>(
            kind,
            NoveltyProbe.read(kind, archive),
            new AnswerRule(policy.decision(), logs, predictionReader()),
            policy.firstPassOn(this::reference));
    description.requireLoaded(scorer.layout());
    return scorer.timedBy(new EventTime(policy.timeField()));
  }

  @Override
  public void close() {
    archive.close();
  }
}
