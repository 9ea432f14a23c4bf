package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.SaidOnce;
import dev.mutarank.app.internal.console.ScratchFolder;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.DeviceOption;
import dev.mutarank.app.internal.options.GraphOptions;
import dev.mutarank.app.internal.options.PolicyOptions;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.app.internal.prepare.PrepareJob;
import dev.mutarank.app.internal.prepare.SubjectOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.source.Source;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scan",
    description = "Prepare and rank in one step: from your files to a ranked file and a report.")
public final class ScanCommand extends ConsoleCommand {

  @Mixin private SubjectOptions subject;

  @Option(
      names = "--inputs",
      paramLabel = "PATH",
      description =
          "The inputs to rank, which --predictions is about. Default: --data itself, if it has no labels. For a graph: as for 'rank'.")
  private @Nullable Path inputs;

  @Mixin private RankedOutput output;
  @Mixin private TableOptions table;
  @Mixin private PolicyOptions policy;
  @Mixin private GraphOptions graph;
  @Mixin private DeviceOption device;

  @Override
  protected void run(Terminal terminal) throws IOException {

    Progress progress = new SaidOnce(terminal);
    PrepareJob job = new PrepareJob(subject, table, graph, policy, progress);
    if (!job.holdsInputs() && inputs != null && !Files.exists(inputs)) {
      throw new BadInputException(
          "name the rows or files to rank with --inputs; " + inputs + " is none");
    }
    boolean ranksData = inputs == null && !job.provider().ranksOwnData();

    output.check(
        Stream.concat(job.sources().stream(), Stream.ofNullable(inputs)).toArray(Path[]::new));
    output.carried.open(
        BundleOptions.tableOf(
            inputs == null || (job.holdsInputs() && !Files.isDirectory(inputs))
                ? job.data()
                : inputs,
            job.provider(),
            graph),
        table.files(List.of()));
    try (ScratchFolder scratch = new ScratchFolder()) {
      Path file = scratch.path().resolve("scan.bundle");

      try (Compute compute = device.open()) {
        KindProvider.TrainingSet data = job.read(compute);
        if (ranksData && !data.labels().isEmpty()) {
          throw new BadInputException(
              "--data has labels, so name the rows or files to rank with --inputs");
        }
        job.write(data, meansData(job, data), file);
      }
      try (Bundle bundle = Bundle.open(file);
          Compute compute = device.open()) {
        Selection all =
            BundleOptions.selection(ranksData ? job.data() : inputs, graph, table, id -> true);
        output.write(
            bundle,
            bundle.ranker(),
            action -> bundle.forEach(all, compute, progress, action),
            terminal);
      }
    }
  }

  /**
   * Two files may use the same ids for other inputs. Predictions are about the inputs, so one whose
   * id is both labeled and to be ranked says nothing of the label.
   */
  private Predicate<String> meansData(PrepareJob job, KindProvider.TrainingSet data)
      throws IOException {
    if (job.provider().ranksOwnData()
        || inputs == null
        || table.predictions == null
        || Files.isSameFile(inputs, job.data())) {
      return id -> true;
    }
    Set<String> clashing = new HashSet<>();
    Path ranked = inputs;
    Source.findAny(ranked)
        .ifPresentOrElse(
            source ->
                source
                    .named(source.idsLike(data.labels().keySet()))
                    .forEach(entry -> clashing.add(entry.id())),
            () ->
                table
                    .files(List.of())
                    .withBadRowsTo(fault -> {})
                    .open(ranked, List.of())
                    .forEachAllowingRepeats((id, row) -> clashing.add(id)));
    clashing.retainAll(data.labels().keySet());
    return id -> !clashing.contains(id);
  }
}
