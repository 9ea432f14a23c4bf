package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.ConsoleCommand;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Agreement;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranker;
import java.nio.file.Path;
import java.util.List;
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

  @Override
  protected void run(Terminal terminal) {

    output.check(options.sources(Stream.ofNullable(check).toArray(Path[]::new)));
    try (Bundle bundle = options.open()) {
      Ranker ranker = method == null ? bundle.ranker() : bundle.ranker(method, terminal);
      output.write(bundle, ranker, action -> score(bundle, terminal, action), terminal);
    }
  }

  private void score(Bundle bundle, Terminal terminal, Consumer<Features> action) {
    List<String> classes = bundle.featurizer().layout().classes();
    Optional<Agreement> agreement =
        Optional.ofNullable(check)
            .map(file -> new Agreement(file, options.tableFiles(), classes, terminal));
    Consumer<Features> compare =
        input -> agreement.ifPresent(one -> one.compare(input.id(), input.probabilities()));
    options.forEach(bundle, id -> true, terminal, action.andThen(compare));
    agreement.ifPresent(Agreement::conclude);
  }
}
