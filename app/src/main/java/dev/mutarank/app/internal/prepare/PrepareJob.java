package dev.mutarank.app.internal.prepare;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.internal.options.GraphOptions;
import dev.mutarank.app.internal.options.PolicyOptions;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Policy;
import dev.mutarank.engine.bundle.Preparation;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.task.internal.TaskChoice;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The steps from a user's model, data and labels to a bundle, for any kind of input. */
public final class PrepareJob {
  private final ReferenceMode reference;
  private final PolicyOptions policyOptions;
  private final Progress progress;
  private final PrepareRequest request;
  private final KindProvider provider;
  private final List<Path> sources;
  private final Optional<TaskJob> task;

  public PrepareJob(
      SubjectOptions subject,
      TableOptions table,
      GraphOptions graph,
      PolicyOptions policy,
      Progress progress) {
    this.progress = progress;
    policyOptions = policy;
    reference = subject.reference;
    Optional<TaskChoice> choice = subject.task.choice(subject.classes, policy);
    request =
        choice.isPresent()
            ? subject.requestWithoutModel(table, graph, policy.timeField(), progress)
            : subject.request(table, graph, policy.timeField(), progress);
    if (policy.hasFirstPass() && !subject.recipe.equals(Methods.DEFAULT)) {
      throw new BadInputException(
          "--first-pass needs the default recipe; leave it or --recipe out");
    }
    provider = subject.provider(request);
    task =
        choice.map(
            one ->
                new TaskJob(one, request, provider, requireNonNull(table.predictions), progress));
    sources =
        Stream.of(
                provider.dataFiles(request).stream(),
                subject.sideFiles(),
                Stream.ofNullable(table.predictions))
            .flatMap(paths -> paths)
            .toList();
  }

  /** The files that it reads. */
  public List<Path> sources() {
    return sources;
  }

  /** Whether the inputs to rank are part of the data, and so share its ids. */
  public boolean holdsInputs() {
    return provider.holdsInputs();
  }

  public KindProvider provider() {
    return provider;
  }

  public Path data() {
    return request.data().path();
  }

  /** Reads and checks the files, which is quick beside the training. */
  public KindProvider.TrainingSet read(Compute compute) {
    return task.map(job -> job.read(compute))
        .orElseGet(() -> provider.read(request, compute, progress));
  }

  /** {@code meansData} says whether the id of a prediction means a row of the data. */
  public void write(KindProvider.TrainingSet data, Predicate<String> meansData, Path out) {

    if (task.isPresent()) {
      request.choices().badRows().sumUp();
      task.get()
          .write(
              data.train().get(), meansData, policyOptions.forAnyTask(), reference, out, progress);
      return;
    }
    LogReading log = LogReading.of(request, policyOptions, data, meansData, progress);
    Decision decision = log.policy().decision();
    if (!decision.equals(Decision.TOP)) {
      progress.note(
          "The model answers %s from a probability of %s on"
              .formatted(data.classes().get(decision.favoured()), decision.threshold()));
    }
    request.choices().badRows().sumUp();
    Preparation.write(data.train().get(), log.policy(), log.answers(), reference, out, progress);
  }

  /** Reads the files, and tries the work on small parts of them. */
  DryRun.Forecast estimate(Compute compute) {
    long start = System.nanoTime();
    KindProvider.Trials trials =
        task.map(job -> job.trials(compute))
            .orElseGet(() -> provider.trials(request, compute, progress));
    Map<List<String>, Map<String, Prediction>> predictions = new HashMap<>();
    return DryRun.of(
        trials,
        Duration.ofNanos(System.nanoTime() - start),
        (trained, out) -> {
          if (task.isPresent()) {
            task.get()
                .write(
                    trained,
                    id -> true,
                    policyOptions.forAnyTask(),
                    reference,
                    out,
                    Progress.SILENT);
            return;
          }
          List<String> classes = trained.kind().layout().classes();
          Policy policy = policyOptions.over(Policy.DEFAULT, classes);
          Map<String, Prediction> logged = predictions.computeIfAbsent(classes, this::predictions);
          Preparation.write(trained, policy, logged, reference, out, Progress.SILENT);
        },
        progress);
  }

  private Map<String, Prediction> predictions(List<String> classes) {
    return request
        .model()
        .logged()
        .map(file -> file.read(classes, request.choices().badRows(), progress))
        .orElse(Map.of());
  }
}
