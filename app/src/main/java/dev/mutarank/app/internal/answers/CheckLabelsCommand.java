package dev.mutarank.app.internal.answers;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.DeviceOption;
import dev.mutarank.app.internal.options.GraphOptions;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.app.internal.prepare.LabelCheckJob;
import dev.mutarank.app.internal.prepare.SubjectOptions;
import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.rank.internal.RankedFile;
import dev.mutarank.engine.slices.internal.Excerpts;
import dev.mutarank.engine.suspects.internal.CrossFittedOpinions;
import dev.mutarank.engine.suspects.internal.SuspectLabels;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.streams.internal.Findings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

@Command(
    name = "check-labels",
    modelTransformer = CheckLabelsCommand.Flags.class,
    description =
        "List the labels that are likeliest to be wrong: those of --data, or else those that a running pipeline has received.")
public final class CheckLabelsCommand extends AnswerCommand {
  @Mixin private SubjectOptions subject;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write rank,id,score,label,suggested for every label.")
  private @Nullable Path out;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description =
          "Train this many times on other folds, and average. Default: 3 for tables and graphs, and else 1.")
  private @Nullable Integer repeats;

  @Mixin private TableOptions table;
  @Mixin private GraphOptions graph;
  @Mixin private DeviceOption device;

  /** It judges labels by the data alone, so the flags about a model go. */
  static final class Flags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      List<String> kept =
          List.of(
              "--data",
              "--labels",
              "--seed",
              "--kind",
              "--column",
              "--text-column",
              "--file-ids",
              "--image-size");
      List<String> removed =
          requireNonNull(spec.mixins().get("subject")).options().stream()
              .map(OptionSpec::longestName)
              .filter(name -> !kept.contains(name))
              .toList();
      return adapted(
          spec,
          List.of("--data"),
          Stream.concat(removed.stream(), Stream.of("--predictions", "--task", "--tolerance"))
              .toList());
    }
  }

  @Override
  protected void run(Terminal terminal) throws InterruptedException {
    if (subject.hasData()) {
      CrossFittedOpinions opinions = checkFiles(terminal);
      finish(opinions.suspects(), id -> Excerpts.of(opinions.input(id)), terminal);
    } else {
      finish(
          Findings.snapshot(pipeline("--data", Set.of("--out"), terminal)).suspects(),
          id -> "",
          terminal);
    }
  }

  private void finish(SuspectLabels found, UnaryOperator<String> excerptOf, Terminal terminal) {
    if (out != null) {
      write(found.suspects(), out);
      terminal.note(Wording.format("Wrote %,d labels to %s", found.labels(), out));
    }
    show(found.doubtful(SuspectsPage.SHOWN), SuspectsPage.of(found, excerptOf), terminal);
  }

  private CrossFittedOpinions checkFiles(Terminal terminal) {
    LabelCheckJob job = new LabelCheckJob(subject, table, graph, terminal);
    beforeFiles(Collections.singletonList(out), job.sources());
    try (Compute compute = device.open()) {
      return job.check(Objects.requireNonNullElse(repeats, job.usualRepeats()), compute);
    }
  }

  private static void write(List<SuspectLabels.Suspect> suspects, Path file) {
    CsvOutput.write(
        file,
        List.of("rank", "id", "score", "label", "suggested"),
        IntStream.range(0, suspects.size())
            .mapToObj(
                place -> {
                  SuspectLabels.Suspect one = suspects.get(place);
                  return List.of(
                      String.valueOf(place + 1),
                      one.id(),
                      RankedFile.exactly(one.score()),
                      one.label(),
                      one.suggested());
                }));
  }
}
