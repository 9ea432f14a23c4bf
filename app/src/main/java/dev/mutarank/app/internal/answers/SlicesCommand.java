package dev.mutarank.app.internal.answers;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.offline.BundleOptions;
import dev.mutarank.app.report.internal.Page;
import dev.mutarank.app.report.internal.Wording;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.slices.internal.Excerpts;
import dev.mutarank.engine.slices.internal.Slice;
import dev.mutarank.engine.slices.internal.SliceReport;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.streams.internal.QualityFollower;
import dev.mutarank.streams.kafka.Deployment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
    name = "slices",
    modelTransformer = SlicesCommand.Flags.class,
    description =
        "Say where the model's mistakes gather: among a --bundle's inputs, or else in a running pipeline.")
public final class SlicesCommand extends AnswerCommand {
  /** A stream that never pauses is searched only every few minutes. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);

  @Mixin private BundleOptions inputs;
  @Mixin private LabelOptions labels;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write rank,slice,inputs,error_rate,rest_error_rate,mistakes,status and more.")
  private @Nullable Path out;

  @Option(
      names = "--queue",
      paramLabel = "FILE",
      description =
          "Also write a labeling queue in which no slice takes more than every fifth place.")
  private @Nullable Path queue;

  @Option(
      names = "--slice",
      paramLabel = "N",
      converter = Choices.Positive.class,
      description = "Let --queue hold only the inputs of the slice with this number.")
  private int only;

  static final class Flags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      return adapted(spec, List.of("--bundle"), List.of());
    }
  }

  @Override
  protected void run(Terminal terminal) throws InterruptedException {
    if (!inputs.hasBundle()) {
      SliceReport report = awaitSearch(pipeline("--bundle", Set.of("--out"), terminal), terminal);
      finish(
          report,
          new SlicesPage(report, Map.of())
              .page(
                  "Audit items confirm a slice as they are labeled. 'mutarank queue --slice N' lists its inputs."),
          terminal);
      return;
    }
    if (queue == null) {
      refuse("--slice"::equals, "needs --queue; name the file for that slice's inputs");
    } else {
      refuse(
          flag -> flag.equals("--queue") && Objects.equals(queue, out),
          "names the same file as --out; name another");
    }
    beforeFiles(Arrays.asList(out, queue), inputs.sources(labels.sources()));
    try (Bundle bundle = inputs.open()) {
      BatchSlices batch =
          new BatchSlices(bundle, labels.read(file -> inputs.labels(bundle, file)), queue != null);
      batch.score(inputs, terminal);
      List<Slice> slices = batch.search();
      SliceReport report =
          batch
              .study()
              .report(slices, slice -> "", ids -> excerpts(bundle, ids))
              .without(batch.traits().unnamed())
              .about(bundle.task());
      if (queue != null) {
        List<Ranked> lines = batch.queue(slices, only);
        Ranked.write(lines, queue);
        terminal.note(Wording.format("Wrote %,d ranked inputs to %s", lines.size(), queue));
      }
      finish(
          report,
          new SlicesPage(report, pictures(bundle, report))
              .page(
                  "A suspected slice needs more random labels to be confirmed: 'mutarank quality --draw' draws them, for --audits."),
          terminal);
    }
  }

  private void finish(SliceReport report, Page page, Terminal terminal) {
    if (out != null) {
      write(report.slices(), out);
      terminal.note(Wording.format("Wrote %d slices to %s", report.slices().size(), out));
    }
    show(report, page, terminal);
  }

  private SliceReport awaitSearch(Deployment deployment, Terminal terminal)
      throws InterruptedException {
    long deadline = System.nanoTime() + Math.min(patience().toNanos(), LONGEST_WAIT.toNanos());
    try (QualityFollower follower = new QualityFollower(deployment)) {
      while (!follower.view().findings().slicesAreCurrent() && System.nanoTime() - deadline < 0) {
        Thread.sleep(500);
        follower.catchUp();
      }
      if (!follower.view().findings().slicesAreCurrent()) {
        terminal.note(
            "The newest inputs have not been searched yet. The trainer does that when inputs pause, and every five minutes");
      }
      return follower.view().findings().slices();
    }
  }

  private Map<String, String> excerpts(Bundle bundle, Set<String> ids) {
    Map<String, String> excerpts = new HashMap<>();
    inputs.forEachInput(bundle, ids, input -> excerpts.put(input.id(), Excerpts.of(input)));
    return excerpts;
  }

  /** The first figure of each example that has one, in base64. */
  private Map<String, String> pictures(Bundle bundle, SliceReport report) {
    Map<String, String> pictures = new HashMap<>();
    if (writesPage() && bundle.hasViews()) {
      try (Compute compute = inputs.device()) {
        Kind<?> kind = bundle.kind(compute);
        Set<String> ids =
            report.slices().stream()
                .flatMap(slice -> slice.examples().stream())
                .map(SliceReport.Example::id)
                .collect(Collectors.toSet());
        inputs.forEachInput(
            bundle,
            ids,
            input ->
                kind.view(input, List.of()).figures().stream()
                    .limit(1)
                    .forEach(figure -> pictures.put(input.id(), figure.png())));
      }
    }
    return pictures;
  }

  private static void write(List<SliceReport.Found> slices, Path file) {
    CsvOutput.write(
        file,
        List.of(
            "rank",
            "slice",
            "inputs",
            "error_rate",
            "rest_error_rate",
            "mistakes",
            "status",
            "trend",
            "number",
            "examples"),
        IntStream.range(0, slices.size())
            .mapToObj(
                place -> {
                  SliceReport.Found one = slices.get(place);
                  return List.of(
                      String.valueOf(place + 1),
                      one.slice(),
                      String.valueOf(one.inputs()),
                      Wording.format("%.4f", one.errorRate()),
                      Wording.format("%.4f", one.restErrorRate()),
                      String.valueOf(one.mistakes()),
                      one.status(),
                      one.trend(),
                      String.valueOf(one.number()),
                      one.examples().stream()
                          .map(SliceReport.Example::id)
                          .collect(Collectors.joining(" | ")));
                }));
  }
}
