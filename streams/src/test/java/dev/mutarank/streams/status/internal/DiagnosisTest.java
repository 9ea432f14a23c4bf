package dev.mutarank.streams.status.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.streams.internal.Alarm;
import dev.mutarank.streams.status.internal.Status.DeadLetterCounts;
import dev.mutarank.streams.status.internal.Status.Health;
import dev.mutarank.streams.status.internal.Status.Lag;
import dev.mutarank.streams.status.internal.Status.Problem;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
  @ParameterizedTest
  @CsvSource({
    "1, 2, 1, OK, ''",
    "0, 0, 0, DOWN, Nothing serves",
    "0, 1, 1, DOWN, No topology",
    "1, 0, 1, DOWN, No worker",
    "1, 1, 0, ATTENTION, No trainer"
  })
  void anAbsentRoleIsDownOnlyIfScoringNeedsIt(
      int topology, int worker, int trainer, Health health, String what) {
    List<Problem> found = Diagnosis.ofRoles(roles(topology, worker, trainer)).toList();
    assertThat(Health.worst(found.stream().map(Problem::health))).isEqualTo(health);
    assertThat(found).hasSize(what.isEmpty() ? 0 : 1).allMatch(one -> one.what().startsWith(what));
  }

  @ParameterizedTest
  @CsvSource({
    "tasks, 1, 180, 1, worker",
    "desk, 1, 180, 1, topology",
    "inputs, 1000, 180, 1, topology",
    "inputs, 999, 9000, 1, ''",
    "tasks, 50000, 179, 1, ''",
    "tasks, 50000, 9000, 0, ''"
  })
  void oldLagNamesTheRoleThatIsBehind(
      String topic, long unread, long seconds, int workers, String role) {
    assertThat(Diagnosis.ofLag(List.of(new Lag(topic, unread, seconds)), roles(1, workers, 1)))
        .hasSize(role.isEmpty() ? 0 : 1)
        .allMatch(one -> one.fix().endsWith("--roles " + role));
  }

  @Test
  void onlyTheLastHoursDeadLettersNeedAttention() {
    Map<String, Long> day = Map.of("bad-json", 20_000L);
    assertThat(Diagnosis.ofDeadLetters(new DeadLetterCounts(day, 0, true))).isEmpty();
    assertThat(Diagnosis.ofDeadLetters(new DeadLetterCounts(day, 20_000, false)))
        .extracting(Problem::what)
        .containsExactly("At least 20,000 records became dead letters in the last hour");
  }

  @Test
  void eachOtherProblemHasAFixOfItsOwn() {
    assertThat(
            Stream.of(
                Diagnosis.of(new Alarm(Alarm.DRIFT, "", "Drifted")),
                Diagnosis.of(new Alarm(Alarm.ACCURACY_FELL, "", "Fell")),
                Diagnosis.ofForeignWorker("a worker has another bundle"),
                Diagnosis.ofDamagedRanker(3)))
        .allMatch(one -> one.health() == Health.ATTENTION)
        .extracting(Problem::fix)
        .zipSatisfy(
            List.of("audit items", "mutarank slices", "same --bundle", "ranker rollback"),
            (fix, words) -> assertThat(fix).contains(words));
  }

  private static Map<String, Integer> roles(int topology, int worker, int trainer) {
    return Map.of(
        Diagnosis.TOPOLOGY, topology, Diagnosis.WORKER, worker, Diagnosis.TRAINER, trainer);
  }
}
