package dev.mutarank.benchmarks;

import dev.mutarank.engine.BadInputException;
import java.util.Locale;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Measurements that are too slow or too noisy to be tests. */
@Command(
    name = "mutarank benchmark",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    description =
        "Measures mutarank on the real data, and rewrites the figures in docs/results.md.",
    subcommands = {
      QualityBenchmark.class,
      DriftBenchmark.class,
      LearningBenchmark.class,
      SpeedBenchmark.class,
      TablesBenchmark.class,
      SelectionBenchmark.class,
      ImagesBenchmark.class,
      PapersBenchmark.class,
      TextsBenchmark.class,
      SequencesBenchmark.class,
      FewDeepLabelsBenchmark.class,
      TasksBenchmark.class,
      KindsAndTasksBenchmark.class,
      AuditsBenchmark.class,
      CompareBenchmark.class,
      SlicesBenchmark.class,
      SearchBenchmark.class,
      WrongLabelsBenchmark.class,
      WidthBenchmark.class,
      ScanBenchmark.class,
      RowsBenchmark.class,
      RerankBenchmark.class,
      StreamBenchmark.class,
      ReleaseBenchmark.class,
      BacklogBenchmark.class,
      ConsoleBenchmark.class,
      ScaleBenchmark.class,
      RestartBenchmark.class,
      FaultsBenchmark.class,
      OverloadBenchmark.class,
      ModelsBenchmark.class,
      FirstPassBenchmark.class,
      SoakBenchmark.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    LogManager.getLogManager().reset();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));

    System.exit(
        new CommandLine(new Benchmarks())
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  if (!(e instanceof BadInputException)) {
                    throw e;
                  }
                  command.getErr().println("error: " + e.getMessage());
                  return 2;
                })
            .execute(arguments));
  }
}
