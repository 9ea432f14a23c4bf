package dev.mutarank.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "release",
    description =
        "Times each kind of input through the release's 'run' and through this one, with live learning on. About 2 minutes a kind, once the bundles are made.")
final class ReleaseBenchmark extends Benchmark {
  @Mixin private Fashion fashion;
  @Mixin private Contenders contenders;

  @Option(
      names = "--only",
      paramLabel = "KIND",
      split = ",",
      description = "Time some of ${COMPLETION-CANDIDATES}, and publish nothing.")
  private List<StreamBenchmark.Sort> only = List.of();

  @Option(
      names = "--inputs",
      paramLabel = "N",
      description = "Time this many, after as many to warm up. Default: a number for each kind.")
  private @Nullable Integer inputs;

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    MarkdownTable table =
        new MarkdownTable(
            "Input",
            "Release, a second",
            "Now, a second",
            "Ratio",
            "Release, CPU µs",
            "Now, CPU µs",
            "Release, APFD",
            "Now, APFD");
    for (StreamBenchmark.Sort sort :
        only.isEmpty() ? List.of(StreamBenchmark.Sort.values()) : only) {
      Workload workload = sort.workload(places, fashion, contenders.folder(scratch));
      ServedTrial trial = new ServedTrial(workload, inputs == null ? sort.count : inputs);
      ServedTrial.Figures before =
          contenders
              .onRelease(workload, served -> trial.measure(served, false))
              .orElse(ServedTrial.Figures.NONE);
      ServedTrial.Figures now = contenders.onThis(workload, served -> trial.measure(served, true));
      table.row(
          sort.name().toLowerCase(Locale.ROOT),
          figure("%,.0f", before.perSecond()),
          figure("%,.0f", now.perSecond()),
          figure("%.2f", now.perSecond() / before.perSecond()),
          figure("%,.0f", before.cpuMicros()),
          figure("%,.0f", now.cpuMicros()),
          figure("%.4f", before.apfd()),
          figure("%.4f", now.apfd()));
    }
    if (only.isEmpty() && contenders.hasRelease()) {
      places.publish("release", table);
    } else {
      System.out.println(table);
    }
  }

  private static String figure(String format, double value) {
    return Double.isNaN(value) ? "" : format.formatted(value);
  }
}
