package dev.mutarank.app.internal.answers;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.offline.BundleOptions;
import dev.mutarank.app.internal.options.TaskOptions;
import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.quality.internal.Observed;
import dev.mutarank.engine.quality.internal.Standing;
import dev.mutarank.streams.quality.QualityReport;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
    name = "quality",
    modelTransformer = QualityCommand.Flags.class,
    description =
        "Show how accurate the model is: from --predictions or a --bundle, or else per time window and model version of a running pipeline.")
public final class QualityCommand extends AnswerCommand {
  private static final int FORMAT = 1;

  @Mixin private BundleOptions inputs;
  @Mixin private LabelOptions labels;
  @Mixin private TaskOptions task;

  @Option(
      names = "--classes",
      paramLabel = "NAME",
      split = ",",
      description =
          "Without a bundle: the model's outputs, in order. Default: as the files name them.")
  private List<String> classes = List.of();

  @Option(
      names = "--draw",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "Draw this many audit items by score, and write them to --out.")
  private @Nullable Integer draw;

  @Option(names = "--seed", paramLabel = "N", description = "Seeds the draw. Default: 0.")
  private long seed;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where to write the audit items, as id,chance,label.")
  private @Nullable Path out;

  static final class Flags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      return adapted(spec, List.of("--bundle"), List.of("--costs"));
    }
  }

  private record OfFiles(int format, @JsonUnwrapped Standing standing) {}

  @Override
  protected void run(Terminal terminal) throws InterruptedException {
    Path predictions = inputs.table().predictions;
    if (!inputs.hasBundle() && predictions == null) {
      QualityReport report =
          QualityReport.snapshot(pipeline("--predictions or --bundle", Set.of(), terminal));
      show(report, LiveQualityPage.of(report), terminal);
      return;
    }
    if ((draw == null) != (out == null)) {
      throw new BadInputException(
          "--draw and --out go together; give both to draw audit items, or use --report to keep the answer");
    }
    if (inputs.hasBundle()) {
      refuse(
          Set.of("--classes", "--task", "--tolerance")::contains,
          "is for predictions without a bundle; leave it out");
    } else {
      refuse(
          Set.of("--inputs", "--edges", "--first-pass")::contains,
          "needs --bundle; give one, or leave it out");
    }
    beforeFiles(Collections.singletonList(out), inputs.sources(labels.sources()));
    ScoredBatch batch =
        inputs.hasBundle()
            ? ScoredBatch.ofBundle(inputs, labels, terminal)
            : read(requireNonNull(predictions), terminal);
    Standing standing = batch.standing();
    if (draw != null && out != null) {
      List<Observed> audits = batch.draw(draw, seed);
      LabelSheet.writeAudits(out, audits, batch.labels().byId()::containsKey);
      terminal.note(
          Wording.format(
              "Wrote %,d audit items to %s; fill in their labels, and give the file as --audits",
              audits.size(), out));
    }
    show(new OfFiles(FORMAT, standing), QualityPage.of(standing), terminal);
  }

  private ScoredBatch read(Path predictions, Terminal terminal) {
    Logs logs =
        Logs.read(
            List.of(new Logs.Source(predictions, null)),
            labels,
            new Logs.Flags(
                inputs.tableFiles(), inputs.table().skipBadRows, classes, task, inputs.policy()),
            terminal);
    return ScoredBatch.ofLog(logs.each().get(0), logs.labels(), terminal);
  }
}
