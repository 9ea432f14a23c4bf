package dev.mutarank.app.internal.offline;

import dev.mutarank.app.internal.console.Choices;
import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Agreement;
import dev.mutarank.engine.rank.Ranker;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "rank", description = "Rank inputs into a CSV file, without Kafka.")
public final class RankCommand implements Runnable {
  @Spec private CommandSpec spec;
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
  public void run() {
    Terminal terminal = new Terminal(spec);
    output.check(options.sources(Stream.ofNullable(check).toArray(Path[]::new)));
    try (Bundle bundle = options.open()) {
      Ranker ranker = method == null ? bundle.ranker() : bundle.ranker(method, terminal);
      Optional<Agreement> agreement =
          Optional.ofNullable(check)
              .map(
                  file ->
                      new Agreement(
                          file,
                          options.tableFiles(),
                          bundle.featurizer().layout().classes(),
                          terminal));
      output.write(
          bundle,
          ranker,
          action -> {
            options.forEach(
                bundle,
                id -> true,
                terminal,
                action.andThen(
                    input ->
                        agreement.ifPresent(
                            one -> one.compare(input.id(), input.probabilities()))));
            agreement.ifPresent(Agreement::conclude);
          },
          terminal);
    }
  }
}
