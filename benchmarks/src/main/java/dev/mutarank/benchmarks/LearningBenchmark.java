package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.app.EmbeddedBroker;
import dev.mutarank.app.demo.DemoFiles;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
    name = "learning",
    description =
        "Replays the JDK's classes through a real broker, with the ranker learning and frozen.")
final class LearningBenchmark extends Benchmark {
  private static final int SEEDS = 5;
  private static final int HALF = 1_500;

  /**
   * The model and its mutants never see these areas; in a shifted replay they make a third of the
   * second half.
   */
  private static final Set<String> NEW_AREAS = Set.of("management", "sound", "naming");

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    Path folder = scratch.folder();
    try (Compute compute = new Compute("auto");
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("broker"), 0)) {
      DemoFiles files =
          DemoFiles.create(folder.resolve("files"), NEW_AREAS, compute, Progress.SILENT);
      try (Bundle bundle = Bundle.open(files.bundle())) {
        Replay replay = Replay.of(bundle, files.truth(), compute);
        MarkdownTable table =
            new MarkdownTable(
                "Inputs",
                "Mistakes found, frozen",
                "Mistakes found, learning",
                "Change",
                "By seed",
                "Learning, duplicates collapsed");
        for (boolean shifted : List.of(true, false)) {
          table.row(row(replay, files.truth(), shifted, broker.address(), folder));
        }
        places.publish("learning", table);
      }
    }
  }

  private static String[] row(
      Replay replay, Map<String, String> truth, boolean shifted, String servers, Path folder)
      throws InterruptedException {
    int frozen = 0;
    int learning = 0;
    int collapsed = 0;
    StringJoiner bySeed = new StringJoiner(", ");
    for (int seed = 0; seed < SEEDS; seed++) {
      List<String> arrivals = arrivals(truth, shifted, seed);
      String name = "replay-" + shifted + "-" + seed;
      int still = replay.mistakes(replay.frozen(arrivals));
      int live = replay.mistakes(replay.learning(arrivals, servers, folder.resolve(name)));
      int distinct =
          replay.mistakes(replay.collapsed(arrivals, servers, folder.resolve(name + "-collapsed")));
      System.err.printf("%s: frozen %d, learning %d, collapsed %d%n", name, still, live, distinct);
      frozen += still;
      learning += live;
      collapsed += distinct;
      bySeed.add("%+d".formatted(live - still));
    }
    return new String[] {
      shifted ? "Shift halfway" : "No shift",
      "%.1f".formatted((double) frozen / SEEDS),
      "%.1f".formatted((double) learning / SEEDS),
      "%+.1f%%".formatted(100.0 * (learning - frozen) / frozen),
      bySeed.toString(),
      "%.1f".formatted((double) collapsed / SEEDS)
    };
  }

  private static List<String> arrivals(Map<String, String> truth, boolean shifted, int seed) {
    List<String> ids = new ArrayList<>(truth.keySet());
    Random random = new Random(seed);
    Collections.shuffle(ids, random);
    Map<Boolean, List<String>> byNovelty =
        ids.stream().collect(Collectors.partitioningBy(id -> NEW_AREAS.contains(truth.get(id))));
    List<String> novel =
        requireNonNull(byNovelty.get(true)).stream().limit(shifted ? HALF / 3 : 0).toList();
    List<String> arrivals =
        new ArrayList<>(requireNonNull(byNovelty.get(false)).subList(0, 2 * HALF - novel.size()));
    arrivals.addAll(novel);
    Collections.shuffle(arrivals.subList(HALF, arrivals.size()), random);
    return arrivals;
  }
}
