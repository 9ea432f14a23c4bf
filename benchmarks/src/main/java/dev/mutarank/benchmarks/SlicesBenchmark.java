package dev.mutarank.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.quality.internal.AuditDraw;
import dev.mutarank.engine.slices.internal.Excerpts;
import dev.mutarank.engine.slices.internal.Slice;
import dev.mutarank.engine.slices.internal.SliceReport;
import dev.mutarank.engine.slices.internal.SliceRow;
import dev.mutarank.engine.slices.internal.SliceSearch;
import dev.mutarank.engine.slices.internal.SliceStudy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

@Command(
    name = "slices",
    description =
        "Plants slices in Adult, Bank and Banking77, and counts those that are found and confirmed.")
final class SlicesBenchmark extends Benchmark {
  private static final int PLANTINGS = 50;
  private static final int SHUFFLES = 4;
  private static final int AUDITS = 2_000;
  private static final double SAME = 0.5;
  private static final double WRONG = 0.3;
  private static final List<String> TOPICS =
      List.of("pin", "exchange", "verify", "withdrawal", "top_up", "transfer");

  @Override
  void run(Scratch scratch) throws IOException, InterruptedException {
    MarkdownTable tables =
        new MarkdownTable(
            "Data",
            "All flipped: in the first three",
            "30% wrong: confirmed when given",
            "30% wrong: found",
            "30% wrong: found and confirmed",
            "Shuffled: any confirmed");
    for (String name : List.of("adult", "bank")) {
      Path folder = places.table(name);
      Path bundle =
          ScoredSet.prepare(Arguments.prepare(folder.resolve("models/xgboost.ubj"), folder));
      tables.row(
          name,
          plant(
              Planting.of(
                  bundle,
                  folder.resolve("test.csv.gz"),
                  folder.resolve("models/xgboost.probabilities.csv"),
                  LabelFile.read(folder.resolve("test-labels.csv")).byId())));
    }
    places.publish("slices", tables);
    places.publish("slices-of-texts", plantTopics());
  }

  private static List<String> plant(Planting planting) {
    ScoredSet set = planting.logged();
    int[] counts = new int[5];
    Set<BitSet> used = new HashSet<>();
    for (int seed = 0; used.size() < PLANTINGS; seed++) {
      SplittableRandom random = Seeds.stream(seed, "planting");
      Slice planted = planting.randomSlice(random);
      BitSet members = planting.members(planted::holds);
      if (!used.add(members)) {
        continue;
      }
      List<SliceRow> flipped = planting.spoiledIn(members);
      counts[0] +=
          SliceSearch.find(set.traits(), flipped).stream()
                  .limit(3)
                  .anyMatch(found -> Planting.overlap(members, found, flipped) >= SAME)
              ? 1
              : 0;
      List<SliceRow> rows = planting.wrongOn(members, WRONG, random);
      List<Slice> found = SliceSearch.find(set.traits(), rows);
      List<Slice> same =
          found.stream().filter(one -> Planting.overlap(members, one, rows) >= SAME).toList();
      List<Boolean> wrong = rows.stream().map(set::isWrong).toList();
      counts[1] += confirmsAny(List.of(planted), set, rows, wrong, random);
      counts[2] += same.isEmpty() ? 0 : 1;
      counts[3] += confirmsAny(same, set, rows, wrong, random);
      counts[4] +=
          IntStream.range(0, SHUFFLES)
              .map(
                  again ->
                      confirmsAny(
                          found, set, rows, Seeds.sample(wrong, wrong.size(), random), random))
              .sum();
    }
    return IntStream.range(0, counts.length)
        .mapToObj(i -> counts[i] + " of " + PLANTINGS * (i == counts.length - 1 ? SHUFFLES : 1))
        .toList();
  }

  /** 1 if a fresh draw of audits confirms one of the slices, and else 0. */
  private static int confirmsAny(
      List<Slice> slices,
      ScoredSet set,
      List<SliceRow> rows,
      List<Boolean> wrong,
      SplittableRandom random) {
    Map<String, Integer> places =
        IntStream.range(0, rows.size())
            .boxed()
            .collect(Collectors.toMap(row -> rows.get(row).id(), row -> row));
    List<SliceStudy.Audit> audits =
        AuditDraw.of(
                set.task(), rows.stream().map(set::observed).toList(), AUDITS, random.nextLong())
            .stream()
            .map(
                audit -> {
                  int place = requireNonNull(places.get(audit.id()));
                  SliceRow row = rows.get(place);
                  return new SliceStudy.Audit(
                      new SliceRow(
                          row.id(), row.vector(), row.predicted(), "", wrong.get(place) ? 1 : 0),
                      1 / audit.chance(),
                      0);
                })
            .toList();
    return new SliceStudy(rows.size(), SliceReport.SCORES, rows, audits)
            .report(slices, slice -> "", ids -> Map.of()).slices().stream()
                .anyMatch(slice -> slice.status().equals(SliceReport.CONFIRMED))
        ? 1
        : 0;
  }

  private MarkdownTable plantTopics() throws IOException, InterruptedException {
    Path folder = places.task("banking77");
    LoggedTask task = LoggedTask.in(folder, folder.resolve("predictions.csv.gz"));
    Path bundle =
        ScoredSet.prepare(
            Arguments.of("prepare", "--predictions", task.predictions())
                .with(task.data().words().toArray()));
    Planting planting = Planting.of(bundle, task.inputs(), task.predictions(), task.truth());
    Map<String, String> texts = new HashMap<>();
    TableFiles.Table inputs = TableFiles.AS_THEY_ARE.open(task.inputs(), List.of());
    inputs.forEach(
        (id, row) -> texts.put(id, Excerpts.of(new Input(id, inputs.fields(row).toString()))));
    MarkdownTable table =
        new MarkdownTable(
            "Intents with", "Share of texts", "Overlap of the first slice", "Its words");
    for (String topic : TOPICS) {
      BitSet members =
          planting.members(
              row -> ("_" + task.truth().get(row.id()) + "_").contains("_" + topic + "_"));
      List<SliceRow> rows = planting.spoiledIn(members);
      List<Slice> first = SliceSearch.find(planting.logged().traits(), rows).subList(0, 1);
      table.row(
          "`" + topic + "`",
          "%.1f%%".formatted(100.0 * members.cardinality() / rows.size()),
          "%.2f".formatted(Planting.overlap(members, first.get(0), rows)),
          new SliceStudy(rows.size(), SliceReport.SCORES, rows, List.of())
              .report(first, slice -> "", ids -> texts)
              .slices()
              .get(0)
              .slice());
    }
    return table;
  }
}
