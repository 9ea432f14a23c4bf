package dev.mutarank.app.internal.answers;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.PolicyOptions;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.app.internal.options.TaskOptions;
import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.compare.internal.Duel;
import dev.mutarank.engine.compare.internal.ModelComparison;
import dev.mutarank.engine.compare.internal.Paired;
import dev.mutarank.streams.internal.Findings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
    name = "compare",
    modelTransformer = CompareCommand.Flags.class,
    description =
        "Tell whether a challenger beats the model, from labels where their answers differ: in two files, or else in a running pipeline.")
public final class CompareCommand extends AnswerCommand {
  private static final int USUAL_BUDGET = 100;

  @Option(
      names = "--challenger",
      paramLabel = "FILE",
      description = "What the other model answered for the same ids, in any form of --predictions.")
  private @Nullable Path challenger;

  @Option(
      names = "--challenger-threshold",
      paramLabel = "[CLASS=]P",
      description = "The challenger's own threshold. Default: --threshold.")
  private @Nullable String challengerThreshold;

  @Option(
      names = "--classes",
      paramLabel = "NAME",
      split = ",",
      description = "The models' outputs, in order. Default: as the files name them.")
  private List<String> named = List.of();

  @Option(
      names = "--budget",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "How many inputs to write to --out. Default: 100.")
  private int budget = USUAL_BUDGET;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write the inputs to label next, as id,label.")
  private @Nullable Path out;

  @Mixin private TableOptions table;
  @Mixin private LabelOptions given;
  @Mixin private PolicyOptions policy;
  @Mixin private TaskOptions task;

  static final class Flags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      return adapted(spec, List.of(), List.of("--audits", "--first-pass", "--time-field"));
    }
  }

  @Override
  protected void run(Terminal terminal) throws InterruptedException {
    if (out == null) {
      refuse("--budget"::equals, "needs --out; name the file for the inputs to label");
    }
    if (table.predictions != null && challenger != null) {
      beforeFiles(Collections.singletonList(out), given.sources(table.predictions, challenger));
      compareFiles(table.predictions, challenger, terminal);
    } else {
      compareLive(terminal);
    }
  }

  private void compareLive(Terminal terminal) throws InterruptedException {
    Findings findings =
        Findings.snapshot(
            pipeline("both --predictions and --challenger", Set.of("--budget", "--out"), terminal));
    List<ModelComparison> all = findings.comparisons();
    ask(
        IntStream.range(0, all.size())
            .filter(i -> all.get(i).verdict().equals(Duel.UNKNOWN))
            .boxed()
            .flatMap(i -> findings.toLabel().get(i).stream()),
        id -> false,
        terminal);
    show(all, ComparisonPage.ofLive(all), terminal);
  }

  private void compareFiles(Path first, Path second, Terminal terminal) {
    Logs read =
        Logs.read(
            List.of(new Logs.Source(first, null), new Logs.Source(second, challengerThreshold)),
            given,
            new Logs.Flags(table.files(List.of()), table.skipBadRows, named, task, policy),
            terminal);
    GivenLabels labels = read.labels();
    ShadowLogs logs = new ShadowLogs(read.each().get(0), read.each().get(1), labels);
    logs.check(policy.forAnyTask().trustsAnswers(), terminal);
    ModelComparison.Sample sample = logs.sample();
    ModelComparison result =
        ModelComparison.of(logs.champion().task(), first.toString(), second.toString(), sample);
    ask(logs.unlabeledDisagreements(), labels.byId()::containsKey, terminal);
    show(result, ComparisonPage.ofFiles(result), terminal);
  }

  private void ask(Stream<Paired> inOrder, Predicate<String> known, Terminal terminal) {
    if (out != null) {
      List<String> ids = inOrder.map(Paired::id).distinct().limit(budget).toList();
      LabelSheet.writeIds(out, ids, known);
      terminal.note(Wording.format("Wrote %,d inputs to label to %s", ids.size(), out));
    }
  }
}
