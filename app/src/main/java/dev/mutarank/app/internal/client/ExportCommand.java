package dev.mutarank.app.internal.client;

import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Outputs;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.engine.files.CsvOutput;
import dev.mutarank.schemas.avro.Feedback;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.ranker.FeedbackView;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description =
        "Write the labels that a pipeline has received, and their inputs, as files that 'prepare' reads.")
public final class ExportCommand extends ConsoleCommand {

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "Where to write id,label,predicted,author,time.")
  private Path out;

  @ArgGroup(exclusive = false)
  private @Nullable DataExport data;

  @Mixin private WaitOption wait;
  @Mixin private KafkaOptions kafka;

  @Override
  protected void run(Terminal terminal) throws InterruptedException {

    Outputs.check(out);
    wait.awaitPipeline(kafka.deployment(), terminal);
    List<Feedback> all = FeedbackView.all(kafka.deployment());
    Predicate<String> exported =
        data == null
            ? id -> true
            : data.write(
                kafka.deployment(),
                all.stream()
                    .map(Feedback::getLabel)
                    .collect(Collectors.toMap(LabelRecord::getId, LabelRecord::getLabel)),
                terminal);
    List<Feedback> labels =
        all.stream().filter(label -> exported.test(label.getLabel().getId())).toList();
    if (labels.size() < all.size()) {
      terminal.warn(
          "leaving out %d labels whose input is unknown or gone; without --data they are written too"
              .formatted(all.size() - labels.size()));
    }
    CsvOutput.write(
        out,
        List.of("id", "label", "predicted", "author", "time"),
        labels.stream().map(ExportCommand::cells));
    terminal.print("Wrote %,d labels to %s", labels.size(), out);
  }

  private static List<String> cells(Feedback feedback) {
    LabelRecord label = feedback.getLabel();
    String predicted = feedback.getFeatures() == null ? "" : feedback.getFeatures().getPredicted();
    return List.of(
        label.getId(),
        label.getLabel(),
        predicted,
        label.getAuthor(),
        Instant.ofEpochMilli(label.getTime()).toString());
  }
}
