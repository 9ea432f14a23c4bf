package dev.mutarank.app;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.deep.DeepKind;
import dev.mutarank.engine.deep.DeepRecipe;
import dev.mutarank.engine.deep.Study;
import dev.mutarank.engine.files.KnownLabels;
import dev.mutarank.engine.files.ProbabilityFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Agreement;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.node.NodePreparation;
import dev.mutarank.engine.node.NodeRecipe;
import dev.mutarank.engine.node.NodeSubject;
import dev.mutarank.engine.node.ProbabilityCheck;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.table.ModelFiles;
import dev.mutarank.engine.table.Related;
import dev.mutarank.engine.table.Relation;
import dev.mutarank.engine.table.RelationFile;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.TableSubject;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The steps from a user's model, data and labels to a bundle, or to an estimate of what that takes.
 */
final class Preparing {
  private final SubjectOptions options;
  private final SubjectOptions.Shared shared;
  private final Compute compute;
  private final Progress progress;
  private final TableFiles files;
  private final Optional<PredictionFile> logged;
  private final BadRows badRows;
  private final DeepOptions.KindName kind;

  /** Data that has been read and checked, before the long work on it. */
  private record Subject(List<String> classes, Supplier<Trained> train) {}

  Preparing(
      SubjectOptions options, SubjectOptions.Shared shared, Compute compute, Progress progress) {
    this.options = options;
    this.shared = shared;
    this.compute = compute;
    this.progress = progress;
    files = shared.files();
    logged =
        Optional.ofNullable(shared.table().predictions)
            .map(file -> PredictionFile.open(file, files));
    if (options.model == null && logged.isEmpty()) {
      throw new BadInputException(
          "give the model with --model, or what it answered with --predictions");
    }
    if (shared.policy().hasFirstPass() && !options.recipe.equals(Methods.DEFAULT)) {
      throw new BadInputException(
          "--first-pass needs the default recipe; leave it or --recipe out");
    }
    badRows = new BadRows(shared.table().skipBadRows, progress);
    kind = options.deep.kindOf(options.given(shared));
    if (kind != DeepOptions.KindName.GRAPH && options.kill.statistical().isPresent()) {
      throw new BadInputException("--kill statistical is for graphs; leave it out");
    }
    if (options.relations != null
        && (kind != DeepOptions.KindName.TABLE || options.model == null)) {
      throw new BadInputException(
          "--relations runs a table's --model on changed rows; give one, or leave it out");
    }
  }

  /** {@code sharesIds} says whether the ids of the predictions mean rows of the data. */
  void write(boolean sharesIds, Path out) {
    Subject subject =
        switch (kind) {
          case GRAPH -> {
            NodeSubject graph = readGraph();
            yield new Subject(graph.classes(), () -> train(graph, progress));
          }
          case TABLE -> {
            TableSubject table = readTable();
            UnaryOperator<Trained> relate = relations(table);
            yield new Subject(table.classes(), () -> relate.apply(train(table, progress)));
          }
          case IMAGE, TEXT, SEQUENCE -> {
            Study<?> study = study(openDeep(), progress);
            check(study.settings().classes(), study::probabilities);
            yield new Subject(
                study.settings().classes(),
                () -> DeepKind.train(study, options.seed, compute, progress));
          }
        };
    Policy policy = shared.policy().over(Policy.DEFAULT, subject.classes());
    if (!policy.decision().equals(Decision.TOP)) {
      progress.note(
          "The model answers "
              + subject.classes().get(policy.decision().favoured())
              + " from a probability of "
              + policy.decision().threshold()
              + " on");
    }
    Map<String, Prediction> predictions = sharesIds ? predictions(subject.classes()) : Map.of();
    badRows.sumUp();
    Preparation.write(subject.train().get(), policy, predictions, options.reference, out, progress);
  }

  /** Reads the files, and tries the work on small parts of them. */
  DryRun.Forecast estimate() {
    long start = System.nanoTime();
    DryRun.Job job =
        switch (kind) {
          case GRAPH -> {
            NodeSubject graph = readGraph();
            yield DryRun.Job.ofGraph(
                graph.graph(), (size, quiet) -> train(graph.part(size), quiet));
          }
          case TABLE -> {
            TableSubject table = readTable();
            UnaryOperator<Trained> relate = relations(table);
            yield DryRun.Job.ofRows(
                table.labels().byId().size(),
                (size, quiet) -> relate.apply(train(table.part(size), quiet)));
          }
          case IMAGE, TEXT, SEQUENCE -> deepJob(openDeep());
        };
    Map<List<String>, Map<String, Prediction>> predictions = new HashMap<>();
    return DryRun.of(
        job,
        Duration.ofNanos(System.nanoTime() - start),
        (trained, out) ->
            Preparation.write(
                trained,
                shared.policy().over(Policy.DEFAULT, trained.kind().layout().classes()),
                predictions.computeIfAbsent(trained.kind().layout().classes(), this::predictions),
                options.reference,
                out,
                Progress.SILENT),
        progress);
  }

  /** Each part has every class, so that it names them as the whole does. */
  private DryRun.Job deepJob(DeepOptions.Opened all) {
    KnownLabels labels = all.sources().labels();
    if (options.check != null) {
      progress.note("--check is left to the real run");
    }
    Map<String, String> oneOfEach = new HashMap<>();
    labels.byId().forEach((id, label) -> oneOfEach.putIfAbsent(label, id));
    return DryRun.Job.ofFiles(
        labels.byId().size(),
        (size, quiet) -> {
          Map<String, String> some = new LinkedHashMap<>(labels.part(size, size).byId());
          oneOfEach.forEach((label, id) -> some.put(id, label));
          return DeepKind.train(
              study(all.with(new KnownLabels(labels.path(), some, labels.heldOut())), quiet),
              options.seed,
              compute,
              quiet);
        });
  }

  private NodeSubject readGraph() {
    NodeRecipe.named(options.recipe);
    Path labels =
        Optional.ofNullable(options.labels)
            .orElseThrow(
                () -> new BadInputException("a graph needs --labels; give a file of id,label"));
    GraphFiles graph = shared.graph().files();
    Optional<Path> heldOut = Optional.ofNullable(options.heldOut);
    NodeSubject subject =
        options.model == null
            ? NodeSubject.withoutModel(
                graph.read(options.data, progress), labels, heldOut, this::loggedClasses, progress)
            : NodeSubject.read(
                options.network.model(Path.of(options.model)),
                options.data,
                graph,
                labels,
                heldOut,
                options.classes,
                progress);
    if (options.check != null) {
      ProbabilityCheck.run(subject, ProbabilityFile.read(options.check), compute, progress);
    } else if (options.model != null) {
      progress.note(
          "To confirm these assumptions, pass the model's own probabilities with --check");
    }
    return subject;
  }

  private Trained train(NodeSubject subject, Progress reporting) {
    return NodePreparation.train(
        subject,
        NodeRecipe.named(options.recipe),
        options.kill.statistical(),
        options.seed,
        compute,
        reporting);
  }

  private TableSubject readTable() {
    TableRecipe.named(options.recipe);
    TableSubject subject =
        TableSubject.read(
            Optional.ofNullable(options.model)
                .map(name -> ModelFiles.read(name, options.output, progress)),
            new TableSubject.Sources(
                options.data,
                Optional.ofNullable(options.labels),
                Optional.ofNullable(options.heldOut),
                files,
                options.relations != null),
            options.classes,
            this::loggedClasses,
            compute,
            progress);
    check(subject.classes(), wanted -> subject.probabilities(wanted, compute));
    return subject;
  }

  private Trained train(TableSubject subject, Progress reporting) {
    return TableKind.train(
        subject, TableRecipe.named(options.recipe), options.seed, compute, reporting);
  }

  private UnaryOperator<Trained> relations(TableSubject subject) {
    List<Relation> declared =
        options.relations == null
            ? List.of()
            : RelationFile.read(options.relations, subject.columns(), subject.classes());
    return trained -> declared.isEmpty() ? trained : Related.addTo(trained, declared);
  }

  private DeepOptions.Opened openDeep() {
    DeepRecipe.named(options.recipe);
    return options.deep.open(kind, options.given(shared), compute, progress);
  }

  private Study<?> study(DeepOptions.Opened opened, Progress reporting) {
    return Study.read(
        opened.medium(),
        opened.sources(),
        new Study.Terms(
            DeepRecipe.named(options.recipe).name(),
            options.seed,
            options.classes,
            this::loggedClasses,
            badRows),
        reporting);
  }

  private List<String> loggedClasses(Collection<String> labels) {
    return logged.orElseThrow().classes(options.classes, labels);
  }

  private Map<String, Prediction> predictions(List<String> classes) {
    return logged.map(file -> file.read(classes, badRows, progress)).orElse(Map.of());
  }

  private void check(
      List<String> classes, Function<Predicate<String>, Map<String, float[]>> probabilities) {
    if (options.check != null) {
      Agreement agreement = new Agreement(options.check, files, classes, progress);
      probabilities.apply(agreement::expects).forEach(agreement::compare);
      agreement.conclude();
    }
  }
}
