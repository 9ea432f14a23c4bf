package dev.mutarank.app;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.deep.DeepKind;
import dev.mutarank.engine.deep.DeepRecipe;
import dev.mutarank.engine.deep.Study;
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
import dev.mutarank.engine.node.StatisticalKill;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.table.ModelFiles;
import dev.mutarank.engine.table.Related;
import dev.mutarank.engine.table.Relation;
import dev.mutarank.engine.table.RelationFile;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.TableSubject;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a model, its data and its labels, and the steps from them to a bundle. */
final class SubjectOptions {
  @Option(
      names = "--model",
      paramLabel = "FILE",
      description =
          "ONNX, TorchScript, XGBoost JSON or UBJ, the URL of an Open Inference Protocol model, or the safetensors of a graph network, LSTM or GRU.")
  private @Nullable String model;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description =
          "A table as CSV, TSV, JSON Lines or Parquet; a folder of images or texts; a NumPy or IDX array; or a folder with nodes.csv and edges.csv.")
  private Path data;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description =
          "The labels that you have, as id,label. Default: a table's own label column, or the folder that each file is in.")
  private @Nullable Path labels;

  @Option(
      names = "--check",
      paramLabel = "FILE",
      description = "The model's own probabilities for some of --data; stop unless ours match.")
  private @Nullable Path check;

  @Option(
      names = "--held-out",
      paramLabel = "FILE",
      description = "More labels, which the model never trained on.")
  private @Nullable Path heldOut;

  @Option(
      names = "--reference",
      paramLabel = "MODE",
      description = "Whether the model trained on --labels: training, held-out or auto (default).")
  private ReferenceMode reference = ReferenceMode.AUTO;

  @Option(
      names = "--recipe",
      paramLabel = "NAME",
      description =
          "Which mutants and ranker to build: default, or paper for the published method.")
  private String recipe = Methods.DEFAULT;

  @Option(names = "--seed", paramLabel = "N", description = "Seeds every random draw. Default: 0.")
  private long seed;

  @Option(
      names = "--classes",
      paramLabel = "NAME",
      split = ",",
      description = "The model's outputs, in order. Default: the labels, sorted.")
  private List<String> classes = List.of();

  @Option(
      names = "--model-output",
      paramLabel = "NAME",
      description = "For a URL: the output that holds probabilities.")
  private String output = "";

  @Option(
      names = "--relations",
      paramLabel = "FILE",
      description =
          "For a table's model: what must hold, one a line, as in 'raising income never lowers approve'. It needs no labels.")
  private @Nullable Path relations;

  @Mixin private DeepOptions deep;
  @Mixin private NetworkOptions network;
  @Mixin private KillOptions kill;

  /** The options that it shares with the commands that score. */
  record Shared(
      GraphOptions graph, TableOptions table, PolicyOptions policy, DeviceOption device) {}

  /** The files that {@link #prepare} reads. */
  Stream<Path> sources(Shared shared) {
    Stream<Path> read =
        isGraph(shared) ? shared.graph().files().sources(data).stream() : Stream.of(data);
    Stream<Path> modelFile =
        Stream.ofNullable(model).filter(name -> !ModelFiles.isAddress(name)).map(Path::of);
    return Stream.of(
            read,
            modelFile,
            Stream.of(labels, relations, check, heldOut, shared.table().predictions))
        .flatMap(paths -> paths)
        .filter(Objects::nonNull);
  }

  boolean isGraph(Shared shared) {
    return deep.kindOf(given(shared)) == DeepOptions.KindName.GRAPH;
  }

  /** {@code sharesIds} says whether the ids of the predictions mean rows of the data. */
  void prepare(Shared shared, boolean sharesIds, Path out, Progress progress) {
    TableFiles files = shared.table().files(shared.graph().files().ignoredColumns());
    Optional<PredictionFile> logged =
        Optional.ofNullable(shared.table().predictions)
            .map(file -> PredictionFile.open(file, files));
    if (model == null && logged.isEmpty()) {
      throw new BadInputException(
          "give the model with --model, or what it answered with --predictions");
    }
    Function<Collection<String>, List<String>> classesOf =
        known -> logged.orElseThrow().classes(classes, known);
    try (Compute compute = shared.device().open()) {
      BadRows badRows = new BadRows(shared.table().skipBadRows, progress);
      DeepOptions.KindName kind = deep.kindOf(given(shared));
      if (kind != DeepOptions.KindName.GRAPH && kill.statistical().isPresent()) {
        throw new BadInputException("--kill statistical is for graphs; leave it out");
      }
      if (relations != null && (kind != DeepOptions.KindName.TABLE || model == null)) {
        throw new BadInputException(
            "--relations runs a table's --model on changed rows; give one, or leave it out");
      }
      Subject subject =
          switch (kind) {
            case GRAPH -> graph(shared.graph().files(), classesOf, compute, progress);
            case TABLE -> table(files, classesOf, compute, progress);
            case IMAGE, TEXT, SEQUENCE -> {
              Study.Terms terms =
                  new Study.Terms(
                      DeepRecipe.named(recipe).name(), seed, classes, classesOf, badRows);
              yield studied(
                  deep.study(kind, given(shared), terms, compute, progress),
                  files,
                  compute,
                  progress);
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
      Map<String, Prediction> predictions =
          logged
              .filter(any -> sharesIds)
              .map(file -> file.read(subject.classes(), badRows, progress))
              .orElse(Map.of());
      badRows.sumUp();
      Preparation.write(subject.train().get(), policy, predictions, reference, out, progress);
    }
  }

  /** Data that has been read and checked, before the long work on it. */
  private record Subject(List<String> classes, Supplier<Trained> train) {}

  private Subject graph(
      GraphFiles files,
      Function<Collection<String>, List<String>> classesOf,
      Compute compute,
      Progress progress) {
    NodeRecipe chosen = NodeRecipe.named(recipe);
    Optional<StatisticalKill> statistical = kill.statistical();
    if (labels == null) {
      throw new BadInputException("a graph needs --labels; give a file of id,label");
    }
    NodeSubject subject =
        model == null
            ? NodeSubject.withoutModel(
                files.read(data, progress),
                labels,
                Optional.ofNullable(heldOut),
                classesOf,
                progress)
            : NodeSubject.read(
                network.model(Path.of(model)),
                data,
                files,
                labels,
                Optional.ofNullable(heldOut),
                classes,
                progress);
    if (check != null) {
      ProbabilityCheck.run(subject, ProbabilityFile.read(check), compute, progress);
    } else if (model != null) {
      progress.note(
          "To confirm these assumptions, pass the model's own probabilities with --check");
    }
    progress.note("Running mutants on " + compute.deviceName());
    return new Subject(
        subject.classes(),
        () -> NodePreparation.train(subject, chosen, statistical, seed, compute, progress));
  }

  private Subject table(
      TableFiles files,
      Function<Collection<String>, List<String>> classesOf,
      Compute compute,
      Progress progress) {
    TableRecipe chosen = TableRecipe.named(recipe);
    TableSubject subject =
        TableSubject.read(
            Optional.ofNullable(model).map(name -> ModelFiles.read(name, output, progress)),
            new TableSubject.Sources(
                data,
                Optional.ofNullable(labels),
                Optional.ofNullable(heldOut),
                files,
                relations != null),
            classes,
            classesOf,
            compute,
            progress);
    check(files, subject.classes(), wanted -> subject.probabilities(wanted, compute), progress);
    List<Relation> declared =
        relations == null
            ? List.of()
            : RelationFile.read(relations, subject.columns(), subject.classes());
    return new Subject(
        subject.classes(),
        () -> {
          Trained trained = TableKind.train(subject, chosen, seed, compute, progress);
          return declared.isEmpty() ? trained : Related.addTo(trained, declared);
        });
  }

  private Subject studied(Study<?> study, TableFiles files, Compute compute, Progress progress) {
    check(files, study.settings().classes(), study::probabilities, progress);
    return new Subject(
        study.settings().classes(), () -> DeepKind.train(study, seed, compute, progress));
  }

  private void check(
      TableFiles files,
      List<String> names,
      Function<Predicate<String>, Map<String, float[]>> probabilities,
      Progress progress) {
    if (check != null) {
      Agreement agreement = new Agreement(check, files, names, progress);
      probabilities.apply(agreement::expects).forEach(agreement::compare);
      agreement.conclude();
    }
  }

  private DeepOptions.Given given(Shared shared) {
    return new DeepOptions.Given(
        Optional.ofNullable(model),
        data,
        Optional.ofNullable(labels),
        Optional.ofNullable(heldOut),
        shared.table().files(shared.graph().files().ignoredColumns()));
  }
}
