package dev.mutarank.connectors.kserve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.connectors.Relay;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.streams.kafka.Topic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KserveJoinTest {
  private static final String REQUEST = "org.kubeflow.serving.inference.request";
  private static final String RESPONSE = "org.kubeflow.serving.inference.response";
  private static final long MINUTE = 60_000;

  /** The body of a request or a response, as the logger sends it. */
  private record Half(String event, String type, String body) {}

  private final List<Map.Entry<String, JsonNode>> inputs = new ArrayList<>();
  private final List<String> deadLetters = new ArrayList<>();
  private final Relay out = mock(Relay.class);
  private final KserveJoin join = new KserveJoin(new Payloads(List.of("x"), ""), false);

  /** A real relay needs a broker, so this one only notes what it is given. */
  KserveJoinTest() {
    doAnswer(call -> inputs.add(Map.entry(call.getArgument(1), call.getArgument(2))))
        .when(out)
        .write(eq(Topic.INPUTS), any(), any());
    doAnswer(call -> deadLetters.add(call.getArgument(1) + ": " + call.getArgument(2)))
        .when(out)
        .deadLetter(any(), any(), any());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachRowMeetsItsPredictionWhicheverHalfComesFirst(boolean requestFirst) {
    Half request = new Half("e", REQUEST, "{'instances':[[1],[2]]}");
    Half response = new Half("e", RESPONSE, "{'predictions':['no','yes']}");

    join.handle(record(requestFirst ? request : response, 0, 0, 0), out);
    assertThat(inputs).isEmpty();
    join.handle(record(requestFirst ? response : request, 0, 1, 0), out);

    assertThat(inputs)
        .containsExactly(
            Map.entry("e/0", json("{'id':'e/0','x':1,'prediction':'no'}")),
            Map.entry("e/1", json("{'id':'e/1','x':2,'prediction':'yes'}")));
    assertThat(join.settle(0, 2, true, out)).isEqualTo(2);
    assertThat(deadLetters).isEmpty();
  }

  @Test
  void aWaitingHalfHoldsBackOnlyItsOwnPartition() {
    join.handle(record(request(1), 0, 5, 0), out);
    join.handle(record(request(2), 0, 6, 0), out);
    join.handle(record(request(1), 0, 7, 0), out);

    assertThat(inputs).isEmpty();
    assertThat(join.settle(0, 8, false, out)).isEqualTo(5);
    assertThat(join.settle(1, 9, false, out)).isEqualTo(9);

    join.handle(record(response(1), 0, 8, 0), out);
    assertThat(inputs).containsExactly(joined(1));
    assertThat(join.settle(0, 9, false, out)).isEqualTo(6);
  }

  /** These records are decades old, so the clock alone would give up on all of them. */
  @Test
  void whileLaggingAHalfIsGivenUpOnlyOnceRecordsAMinuteYoungerWereRead() {
    join.handle(record(request(1), 0, 0, 0), out);
    join.handle(record(response(2), 0, 1, MINUTE - 1), out);
    join.handle(record(request(9), 1, 0, 9 * MINUTE), out);
    assertThat(join.settle(0, 2, false, out)).isZero();
    assertThat(deadLetters).isEmpty();

    join.handle(record(request(3), 0, 2, MINUTE), out);
    assertThat(join.settle(0, 3, false, out)).isEqualTo(1);
    assertThat(deadLetters).containsExactly("unmatched: the response of event e1 never came");
  }

  @Test
  void onceCaughtUpTheClockGivesUpOnOldHalvesOnce() {
    join.handle(record(response(1), 0, 0, 0), out);
    join.handle(record(request(2), 0, 1, 0), out);
    assertThat(join.settle(0, 2, true, out)).isEqualTo(2);

    join.handle(record(request(3), 0, 2, System.currentTimeMillis() + 60 * MINUTE), out);
    assertThat(join.settle(0, 3, true, out)).isEqualTo(2);
    assertThat(deadLetters)
        .containsExactly(
            "unmatched: the request of event e1 never came",
            "unmatched: the response of event e2 never came");
  }

  @Test
  void aPartitionThatWasHandedOverIsForgotten() {
    join.handle(record(request(1), 0, 0, 0), out);
    join.handle(record(request(2), 1, 0, 0), out);

    join.drop(0);

    assertThat(join.settle(0, 1, true, out)).isEqualTo(1);
    assertThat(deadLetters).isEmpty();
    join.handle(record(response(2), 1, 1, 0), out);
    assertThat(inputs).containsExactly(joined(2));
  }

  @Test
  void withRequestsOnlyNothingWaitsAndResponsesArePassedOver() {
    KserveJoin requests = new KserveJoin(new Payloads(List.of("x"), ""), true);

    requests.handle(record(response(1), 0, 0, 0), out);
    requests.handle(record(request(1), 0, 1, 0), out);

    assertThat(inputs).containsExactly(Map.entry("e1/0", json("{'id':'e1/0','x':1}")));
    assertThat(requests.settle(0, 2, true, out)).isEqualTo(2);
    assertThat(deadLetters).isEmpty();
  }

  /** The relay makes a dead letter of a record that throws either of these. */
  @ParameterizedTest
  @ValueSource(strings = {"", "<html>", "{'predictions':[1,2]}"})
  void aBadPairIsRefusedAndHoldsNothingBack(String body) {
    join.handle(record(request(1), 0, 0, 0), out);

    assertThatThrownBy(() -> join.handle(record(new Half("e1", RESPONSE, body), 0, 1, 0), out))
        .isInstanceOfAny(BadRecordException.class, BadInputException.class);
    assertThat(inputs).isEmpty();
    assertThat(join.settle(0, 2, false, out)).isEqualTo(2);
  }

  @Test
  void anEventThatIsNotTheLoggersIsRefused() {
    Map.of("", REQUEST, "a\nb", REQUEST, "x".repeat(201), RESPONSE, "e", "other")
        .forEach(
            (id, type) ->
                assertThatThrownBy(() -> KserveJoin.headersOf(id, type))
                    .isInstanceOf(BadRecordException.class)
                    .hasMessageContainingAll("Ce-Id", "Ce-Type"));
  }

  /** After a restart the log is read again from the offset that was settled last. */
  @Property(tries = 100, seed = "1")
  void noOrderOfHalvesAndNoRestartLosesOrMixesUpARow(@ForAll long seed) {
    Random random = new Random(seed);
    List<Half> log = new ArrayList<>();
    IntStream.range(0, 8).forEach(event -> log.addAll(List.of(request(event), response(event))));
    Collections.shuffle(log, random);
    inputs.clear();
    join.drop(0);

    int restarts = 3;
    int position = 0;
    while (position < log.size()) {
      join.handle(record(log.get(position), 0, position, 0), out);
      position++;
      long settled = join.settle(0, position, false, out);
      if (restarts > 0 && random.nextInt(6) == 0) {
        restarts--;
        join.drop(0);
        position = (int) settled;
      }
    }

    assertThat(inputs)
        .hasSameElementsAs(IntStream.range(0, 8).mapToObj(KserveJoinTest::joined).toList());
  }

  private static Half request(int event) {
    return new Half("e" + event, REQUEST, "{'instances':[[" + event + "]]}");
  }

  private static Half response(int event) {
    return new Half("e" + event, RESPONSE, "{'predictions':['c" + event + "']}");
  }

  private static Map.Entry<String, JsonNode> joined(int event) {
    return Map.entry(
        "e" + event + "/0",
        json("{'id':'e%1$d/0','x':%1$d,'prediction':'c%1$d'}".formatted(event)));
  }

  private static ConsumerRecord<String, byte[]> record(
      Half half, int partition, long offset, long timestamp) {
    return new ConsumerRecord<>(
        "events",
        partition,
        offset,
        timestamp,
        TimestampType.CREATE_TIME,
        ConsumerRecord.NULL_SIZE,
        ConsumerRecord.NULL_SIZE,
        half.event(),
        half.body().replace('\'', '"').getBytes(UTF_8),
        KserveJoin.headersOf(half.event(), half.type()),
        Optional.empty());
  }

  private static JsonNode json(String text) {
    return Json.object(text.replace('\'', '"'), "");
  }
}
