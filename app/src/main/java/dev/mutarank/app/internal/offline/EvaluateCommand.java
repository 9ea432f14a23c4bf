package dev.mutarank.app.internal.offline;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Outputs;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.report.GoalSection;
import dev.mutarank.app.report.MethodTable;
import dev.mutarank.app.report.Report;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.internal.LabelAgreement;
import dev.mutarank.engine.evaluate.Evaluation;
import dev.mutarank.engine.evaluate.Evaluator;
import dev.mutarank.engine.evaluate.internal.LearningCurves;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Method;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.internal.Learner;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "evaluate",
    description = "Compare every ranking method on inputs whose true labels you have.")
public final class EvaluateCommand extends ConsoleCommand {

  @Mixin private BundleOptions options;

  @Option(
      names = "--labels",
      required = true,
      paramLabel = "FILE",
      description =
          "True labels that 'prepare' was not given, as id,label, or a folder with one folder per class. Take them at random, not from the queue's head.")
  private Path labels;

  @Option(
      names = "--report",
      paramLabel = "DIR",
      description = "Also write report.html and report.json here.")
  private @Nullable Path report;

  @Option(
      names = "--methods",
      paramLabel = "NAME",
      split = ",",
      description = "Methods as for 'rank'. Default: all that suit the bundle.")
  private List<String> methods = List.of();

  @Mixin private RoundOptions rounds;

  @Mixin private GoalOptions goals;

  @Override
  protected void run(Terminal terminal) {

    methods.forEach(Methods::named);
    rounds.check();
    if (report != null) {
      Report.files(report).forEach(file -> Outputs.check(file, options.sources(labels)));
    }
    try (Bundle bundle = options.open()) {
      goals.check(bundle.task());
      Map<String, String> truth = options.labels(bundle, labels);
      List<Features> features = new ArrayList<>();
      options.forEach(
          bundle, id -> truth.containsKey(id) && !bundle.hasLabel(id), terminal, features::add);
      List<String> suited =
          Methods.all().stream()
              .filter(
                  method -> bundle.serves(method) && method.appliesTo(bundle.featurizer().layout()))
              .map(Method::name)
              .toList();
      checkCoverage(bundle, features, truth, terminal);
      if (bundle.task() instanceof Classification) {
        checkAgreement(bundle, features, truth);
      }
      int budget = rounds.k(features.size());
      List<LearningCurves> replayed = rounds.replay(options, bundle, features, truth, terminal);
      Evaluation evaluation =
          new Evaluator(bundle, features, truth)
              .run(methods.isEmpty() ? suited : methods, budget, terminal)
              .with(
                  goals.study(options, bundle, features, truth, budget, rounds.replays(), terminal),
                  replayed);
      print(evaluation, bundle.task(), terminal);
      if (report != null) {
        Report.write(
            evaluation,
            options.galleries(bundle, evaluation, features, truth),
            String.valueOf(options.bundle.getFileName()),
            report);
        terminal.print("Wrote %s and %s", Report.files(report).toArray());
      }
    }
  }

  private void checkCoverage(
      Bundle bundle, List<Features> features, Map<String, String> truth, Terminal terminal) {
    long known = truth.keySet().stream().filter(bundle::hasLabel).count();
    if (features.isEmpty()) {
      throw new BadInputException(
          labels
              + (known > 0
                  ? " holds only labels that the bundle was prepared with"
                  : " labels none of the inputs")
              + "; give labels of inputs that 'prepare' had no label for");
    }
    if (known > 0) {
      terminal.warn(
          "left out %s labels that the bundle was prepared with, since its mutants trained on them"
              .formatted(known));
    }
    BundleOptions.warnOfTrainingIds(bundle, features, terminal);
    long unmatched = truth.size() - known - features.size();
    if (unmatched > 0) {
      terminal.warn(
          "left out " + unmatched + " labels of " + labels + " whose ids are not among the inputs");
    }
    features.stream()
        .map(input -> requireNonNull(truth.get(input.id())))
        .filter(bundle.task()::isStray)
        .findFirst()
        .ifPresent(
            label ->
                terminal.warn(
                    "some labels, such as %s, %s; they count as its mistakes"
                        .formatted(BadInputException.quote(label), bundle.task().strayInWords())));
  }

  private void checkAgreement(Bundle bundle, List<Features> features, Map<String, String> truth) {
    List<String> classes = bundle.featurizer().layout().classes();
    List<String> given =
        features.stream().map(input -> requireNonNull(truth.get(input.id()))).toList();
    Learner.misspelled(given, classes)
        .ifPresent(
            cause -> {
              throw new BadInputException(labels + ": " + cause);
            });
    LabelAgreement agreement = new LabelAgreement(classes);
    for (int i = 0; i < given.size(); i++) {
      Features input = features.get(i);
      if (classes.contains(given.get(i)) && !input.isNoClass()) {
        agreement.add(
            new Prediction(input.answer(), input.probabilities()).likeliest(),
            classes.indexOf(given.get(i)));
      }
    }
    if (!bundle.policy().trustsAnswers()) {
      agreement.check("the model");
    }
  }

  private static void print(Evaluation evaluation, Task task, Terminal terminal) {
    terminal.print(
        "The model is wrong on %,d of %,d inputs. The best possible APFD is %.3f.",
        evaluation.mistakes(), evaluation.inputs(), evaluation.ceiling());
    List<List<String>> rows = MethodTable.rows(evaluation);
    figures(rows, terminal);
    terminal.print(
        "Brackets hold 95%% bootstrap intervals. Gain is APFD above %s.",
        Report.baseline(evaluation));
    if (!evaluation.costs().isEmpty()) {
      terminal.print("");
      terminal.print(
          task.takesLists()
              ? "Wrong tags found, each of which costs 1:"
              : "Cost of the mistakes found:");
      terminal.table(MethodTable.costs(evaluation), Set.of(0, 1, 2, 3, 4, 5));
    }
    Report.skippedByReason(evaluation)
        .forEach((reason, names) -> terminal.print("Skipped %s: %s", names, reason));
    for (GoalSection section :
        Stream.concat(
                evaluation.goals().stream().map(GoalSection::of),
                evaluation.learning().stream().map(GoalSection::ofRounds))
            .toList()) {

      terminal.print("");
      terminal.print("%s. %s", section.heading(), section.about());
      figures(section.table(), terminal);
    }
  }

  private static void figures(List<List<String>> rows, Terminal terminal) {
    terminal.table(
        rows, IntStream.range(1, rows.get(0).size()).boxed().collect(Collectors.toSet()));
  }
}
