package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.TaskRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import dev.mutarank.streams.Remarks;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.internal.VerdictMetadata;
import dev.mutarank.streams.worker.Runners;
import dev.mutarank.streams.worker.TaskRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A verdict's signature and graph offset reach its score, in today's form and in the release's. */
@SuppressWarnings("deprecation")
class VerdictMetadataTest extends SampleBundle {
  /** Both of its halves are negative as ints. */
  private static final long SIGNATURE = 0xF1E2D3C4_B5A69788L;

  private static final VerdictMetadata STALE = new VerdictMetadata(SIGNATURE, 7);
  private static final VerdictMetadata FRESH = new VerdictMetadata(1, 9);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theStalestShardCountsWhetherItWasStoredOrCameLast(boolean stored) {
    List<Verdict> verdicts = verdictsOfA(2);
    rig.answer(with(verdicts.get(0), stored ? STALE : FRESH));
    rig.answer(with(verdicts.get(1), stored ? FRESH : STALE));
    assertScoredWith(STALE);
  }

  @Test
  void aShardWithoutMetadataHasNoSay() {
    List<Verdict> verdicts = verdictsOfA(2);
    rig.answer(verdicts.get(0).record());
    rig.answer(with(verdicts.get(1), FRESH));
    assertScoredWith(FRESH);
  }

  @Test
  void aPartialVerdictThatTheReleaseStoredStillJoins() {
    List<Verdict> verdicts = verdictsOfA(2);
    rig.store("verdicts").put("0/" + A, AvroCodec.VERDICT.encode(legacy(verdicts.get(0), STALE)));
    rig.answer(with(verdicts.get(1), FRESH));
    assertScoredWith(STALE);
    assertThat(rig.stored("verdicts")).isZero();
  }

  @Test
  void theGoldenPartialVerdictOfTheReleaseKeepsItsSignatureAndOffset() throws IOException {
    String line =
        Files.readAllLines(Path.of("src/test/resources/stored-records.tsv")).stream()
            .filter(text -> text.startsWith("verdicts-changelog\t"))
            .findFirst()
            .orElseThrow();
    rig = new Rig(bundle, state, 2, 1000);
    rig.store("verdicts").put("0/n308", Base64.getDecoder().decode(line.split("\t", -1)[1]));
    VerdictJoin join =
        new VerdictJoin(new AvroStore<>(rig.store("verdicts"), AvroCodec.PARTIAL_VERDICT));

    Verdict stored = join.find("n308", 0).orElseThrow();

    assertThat(stored.metadata()).contains(new VerdictMetadata(0xA9CF94A0_8AFAF2FAL, 5));
    assertThat(stored.record().getOutcomes())
        .map(OutcomeRecord::getGroup)
        .hasSize(5)
        .doesNotContain("@remarks");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aVerdictOnTheTopicMayHoldItsMetadataAsAnOutcome(int shards) {
    verdictsOfA(shards).forEach(verdict -> rig.answer(legacy(verdict, STALE)));
    assertScoredWith(STALE);
  }

  @Test
  void theHeaderIsTwoBigEndianLongs() {
    assertThat(STALE.toHeaders().lastHeader("mutarank.remarks").value())
        .isEqualTo(HexFormat.of().parseHex("f1e2d3c4b5a69788" + "0000000000000007"));
  }

  @Test
  void theReleasedRunnerAndRemarksStillUseALastOutcome() {
    try (Compute compute = new Compute("cpu")) {
      TaskRunner runner = new TaskRunner(bundle.id(), bundle.kind(compute));
      runner.follow(List.of(), 7);
      List<TaskRecord> tasks = List.of(new TaskRecord(A, bundle.id(), 1L, 0, 1, "{}"));
      Verdict verdict = Runners.judge(runner, tasks).get(0);
      VerdictMetadata metadata = verdict.metadata().orElseThrow();

      VerdictRecord released = runner.run(tasks).get(0);
      assertThat(released).isEqualTo(legacy(verdict, metadata));
      assertThat(Remarks.among(released.getOutcomes()))
          .isEqualTo(new Remarks(metadata.signature(), 7));
      assertThat(Remarks.others(released.getOutcomes()))
          .hasSameSizeAs(verdict.record().getOutcomes());

      Headers headers = Remarks.moveToHeaders(released);
      assertThat(released).isEqualTo(verdict.record());
      assertThat(headers).isEqualTo(metadata.toHeaders());
      assertThat(Remarks.restore(released, headers)).isEqualTo(legacy(verdict, metadata));

      TaskRecord unknown = new TaskRecord("nobody", bundle.id(), 1L, 0, 1, "{}");
      assertThat(runner.run(List.of(unknown)).get(0).getOutcomes()).isEmpty();
    }
  }

  private List<Verdict> verdictsOfA(int shards) {
    rig = new Rig(bundle, state, shards, 1000);
    rig.send(A);
    return rig.verdicts();
  }

  private static Verdict with(Verdict verdict, VerdictMetadata metadata) {
    return new Verdict(verdict.record(), Optional.of(metadata), verdict.vector());
  }

  private static VerdictRecord legacy(Verdict verdict, VerdictMetadata metadata) {
    List<OutcomeRecord> outcomes = new ArrayList<>(verdict.record().getOutcomes());
    outcomes.add(new Remarks(metadata.signature(), metadata.graphOffset()).toRecord());
    return VerdictRecord.newBuilder(verdict.record()).setOutcomes(outcomes).build();
  }

  private void assertScoredWith(VerdictMetadata metadata) {
    assertThat(rig.queueIds()).containsExactly(A);
    ScoredRecord scored = AvroCodec.STORED_INPUT.decode(rig.store("features").get(A)).getScored();
    String predicted = scored.getFeatures().getPredicted();
    assertThat(scored.getSignature())
        .isEqualTo(new Signature().add(metadata.signature()).add(predicted).value());
    assertThat(scored.getGraphOffset()).isEqualTo(metadata.graphOffset());
  }
}
