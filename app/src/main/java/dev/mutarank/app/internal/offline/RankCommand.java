package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Agreement;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "rank", description = "Rank inputs into a CSV file, without Kafka.")
public final class RankCommand extends ConsoleCommand {

  @Mixin private BundleOptions options;
  @Mixin private RankedOutput output;

  @Option(
      names = "--method",
      paramLabel = "NAME",
      completionCandidates = Choices.MethodNames.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: the bundle's own.")
  private @Nullable String method;

  @Option(
      names = "--check",
      paramLabel = "FILE",
      description = "The model's own probabilities for some inputs; stop unless ours match.")
  private @Nullable Path check;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description =
          "The labels so far, as id,label and oldest first. Learn from them, and rank the other inputs.")
  private @Nullable Path labels;

  @Override
  protected void run(Terminal terminal) {

    if (labels != null && method != null) {
      throw new BadInputException(
          "--labels teaches the bundle's own ranker; leave it or --method out");
    }
    output.check(
        options.sources(Stream.of(check, labels).filter(Objects::nonNull).toArray(Path[]::new)));
    try (Bundle bundle = options.open()) {
      output.carried.open(options.table(bundle), options.tableFiles());
      if (labels == null) {
        Ranker ranker = method == null ? bundle.ranker() : bundle.ranker(method, terminal);
        output.write(bundle, ranker, action -> score(bundle, Map.of(), terminal, action), terminal);
      } else {
        LabelsSoFar known = new LabelsSoFar(labels, options.labels(bundle, labels));
        score(bundle, known.byId(), terminal, known::add);
        output.write(bundle, known.learn(bundle, terminal), known.pending()::forEach, terminal);
      }
    }
  }

  private void score(
      Bundle bundle, Map<String, String> known, Terminal terminal, Consumer<Features> action) {

    List<String> classes = bundle.featurizer().layout().classes();
    Optional<Agreement> agreement =
        Optional.ofNullable(check)
            .map(file -> new Agreement(file, options.tableFiles(), classes, terminal));
    Consumer<Features> compare =
        input -> agreement.ifPresent(one -> one.compare(input.id(), input.probabilities()));
    options.forEach(bundle, id -> true, known, terminal, action.andThen(compare));
    agreement.ifPresent(Agreement::conclude);
  }
}
