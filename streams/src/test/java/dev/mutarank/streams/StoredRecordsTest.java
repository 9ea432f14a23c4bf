package dev.mutarank.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.graph.GraphUpdates;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.internal.RescoreWalk;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.internal.BundleNotes;
import dev.mutarank.streams.internal.Observations;
import dev.mutarank.streams.internal.ServedNote;
import dev.mutarank.streams.quality.Quality;
import dev.mutarank.streams.topology.RankingTopology;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecordBase;
import org.junit.jupiter.api.Test;

/**
 * Records that a release wrote to each topic, changelog and header. Each line is a name, a tab and
 * the value in base64.
 */
class StoredRecordsTest {
  private static final Map<String, List<AvroCodec<?>>> AVRO =
      Map.ofEntries(
          Map.entry("inputs", List.of(AvroCodec.INPUT)),
          Map.entry("labels", List.of(AvroCodec.LABEL)),
          Map.entry(
              "events",
              List.of(AvroCodec.EVENT, AvroCodec.UNDO, AvroCodec.FORGET, AvroCodec.DESK_REQUEST)),
          Map.entry("tasks", List.of(AvroCodec.TASK)),
          Map.entry("verdicts", List.of(AvroCodec.VERDICT)),
          Map.entry("features", List.of(AvroCodec.FEATURES)),
          Map.entry("feedback", List.of(AvroCodec.FEEDBACK)),
          Map.entry("rankers", List.of(AvroCodec.RANKER, AvroCodec.POINTER, AvroCodec.CONTEST)),
          Map.entry("mutarank.vector", List.of(AvroCodec.VECTOR)),
          Map.entry("mutarank.lesson", List.of(AvroCodec.LESSON)),
          Map.entry("examples", List.of(AvroCodec.INPUT)),
          Map.entry("audits", List.of(AvroCodec.DRAWS)),
          Map.entry("tallies", List.of(AvroCodec.TALLY)),
          Map.entry("receipts", List.of(AvroCodec.RECEIPT)),
          Map.entry("entries-changelog", List.of(AvroCodec.ENTRY)),
          Map.entry("payloads-changelog", List.of(AvroCodec.ORIGINAL)),
          Map.entry(
              "verdicts-changelog",
              List.of(AvroCodec.VERDICT, AvroCodec.PARTIAL_VERDICT, AvroCodec.EARLY_CHALLENGERS)),
          Map.entry("features-changelog", List.of(AvroCodec.SCORED, AvroCodec.STORED_INPUT)),
          Map.entry("retired-changelog", List.of(AvroCodec.SCORED, AvroCodec.STORED_INPUT)),
          Map.entry("labels-changelog", List.of(AvroCodec.LABEL, AvroCodec.HISTORY)),
          Map.entry("mutarank.reply", List.of(AvroCodec.DESK_REPLY)),
          Map.entry("leases-changelog", List.of(AvroCodec.LEASE)),
          Map.entry("cursors-changelog", List.of(AvroCodec.CURSOR, AvroCodec.WALK)),
          Map.entry("audits-changelog", List.of(AvroCodec.DRAWS)),
          Map.entry("tallies-changelog", List.of(AvroCodec.TALLY, AvroCodec.STORED_TALLY)),
          Map.entry("mutarank.sums", List.of(AvroCodec.SUMS)),
          Map.entry("observations", List.of(AvroCodec.OBSERVATION)),
          Map.entry("rates-changelog", List.of(AvroCodec.RATES)));

  private static final Map<String, UnaryOperator<byte[]>> JSON =
      Map.of(
          "priority",
          bytes -> Priority.decode(bytes).encode(),
          "grants",
          bytes -> Grant.decode(bytes).encode(),
          "quality",
          bytes ->
              Json.bytes(
                  assertDoesNotThrow(() -> new ObjectMapper().readValue(bytes, Quality.class))),
          "task",
          bytes -> BundleNotes.encode(notes(BundleNotes.taskKey("b"), bytes).task("b")),
          "served",
          bytes -> Json.bytes(ServedNote.decode(bytes)),
          "slices",
          bytes -> Json.bytes(notes(BundleNotes.slicesKey("b"), bytes).catalog("b").orElseThrow()),
          "graph-log",
          bytes -> GraphUpdates.stored(new String(bytes, UTF_8)).json().getBytes(UTF_8));

  /** Avro writes a map's entries in any order. */
  private static final List<String> WITH_MAPS =
      List.of("rates-changelog", "tallies", "tallies-changelog", "mutarank.sums");

  static Stream<String[]> lines() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/stored-records.tsv")).stream()
        .map(line -> line.split("\t", -1));
  }

  @Test
  void eachOpensAndIsWrittenAgainByteForByte() throws IOException {
    assertThat(lines())
        .allSatisfy(
            line -> {
              byte[] stored = Base64.getDecoder().decode(line[1]);
              if (line[0].equals("input-without-observation")) {
                assertThat(AvroCodec.STORED_INPUT.decode(stored))
                    .matches(
                        input ->
                            input.getVector() != null && Observations.countsOf(input).isEmpty());
              } else if (JSON.containsKey(line[0])) {
                assertThat(JSON.get(line[0]).apply(stored)).as(line[0]).isEqualTo(stored);
              } else {
                checkAvro(
                    line[0],
                    AVRO.get(line[0]).stream()
                        .filter(codec -> codec.wrote(stored))
                        .findFirst()
                        .orElseThrow(),
                    stored);
              }
            });
  }

  @Test
  void theStoresOfTheReleaseOpenAsTodaysRecords() throws IOException {
    List<byte[]> scored = valuesOf("features-changelog", AvroCodec.SCORED);
    List<byte[]> cursors = valuesOf("cursors-changelog", AvroCodec.CURSOR);

    assertThat(scored)
        .isNotEmpty()
        .allSatisfy(
            bytes ->
                assertThat(AvroCodec.STORED_INPUT.decode(bytes))
                    .isEqualTo(
                        new StoredInput(
                            AvroCodec.SCORED.decode(bytes), null, null, ByteBuffer.allocate(0))));
    assertThat(cursors)
        .isNotEmpty()
        .allSatisfy(
            bytes ->
                assertThat(AvroCodec.WALK.decode(bytes))
                    .isEqualTo(new RescoreWalk(AvroCodec.CURSOR.decode(bytes), "", false)));
  }

  private static BundleNotes notes(String key, byte[] value) {
    BundleNotes notes = new BundleNotes();
    notes.read(key, value);
    return notes;
  }

  private static List<byte[]> valuesOf(String name, AvroCodec<?> codec) throws IOException {
    return lines()
        .filter(line -> line[0].equals(name))
        .map(line -> Base64.getDecoder().decode(line[1]))
        .filter(codec::wrote)
        .toList();
  }

  @Test
  void everyStoreAndFormatHasOne() throws IOException {
    assertThat(lines().map(line -> line[0]))
        .containsAll(AVRO.keySet())
        .containsAll(JSON.keySet())
        .containsAll(RankingTopology.stores().stream().map(store -> store + "-changelog").toList());
  }

  private static <T extends SpecificRecordBase> void checkAvro(
      String name, AvroCodec<T> codec, byte[] stored) {
    byte[] again = codec.encode(codec.decode(stored));
    if (WITH_MAPS.contains(name)) {
      assertThat(again).as(name).containsExactlyInAnyOrder(stored);
      assertThat(codec.decode(again)).as(name).isEqualTo(codec.decode(stored));
    } else {
      assertThat(again).as(name).isEqualTo(stored);
    }
  }
}
