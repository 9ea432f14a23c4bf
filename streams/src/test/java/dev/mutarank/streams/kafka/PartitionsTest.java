package dev.mutarank.streams.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.streams.kafka.internal.Positions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PartitionsTest {
  private static final Deployment FRAUD = new Deployment("127.0.0.1:1", "fraud", Map.of());

  @Test
  void onlyWhatGrowsWithTheInputsIsSpread() {
    Map<String, Integer> counts =
        new Requirements(FRAUD, 6)
            .topics(List.of("queue")).stream()
                .collect(
                    Collectors.toMap(Requirements.Wanted::name, Requirements.Wanted::partitions));
    assertThat(counts)
        .containsAllEntriesOf(
            Map.of("fraud.events", 6, "fraud.desk", 6, "fraud.verdicts", 6, "fraud.labels", 1))
        .containsEntry(FRAUD.changelog("queue"), 6);
  }

  @Test
  void aTopicOfAnEarlierReleaseFitsAndOneThatWouldLoseRecordsDoesNot() {
    assertThat(fits("fraud.labels", 1, 4)).isTrue();
    assertThat(fits("fraud.labels", 1, 5)).isFalse();
    assertThat(fits("fraud.tasks", 4, 16)).isTrue();
    assertThat(fits("fraud.desk", 4, 1)).isFalse();
    assertThat(fits("fraud.graph", 1, 4)).isFalse();
  }

  @Test
  void lagIsSummedWithinOneTopic() {
    TopicPartition behind = new TopicPartition("fraud.tasks", 0);
    TopicPartition level = new TopicPartition("fraud.tasks", 1);
    TopicPartition unread = new TopicPartition("fraud.inputs", 0);
    Positions positions =
        new Positions(
            FRAUD, Map.of(behind, 3L, level, 9L), Map.of(behind, 10L, level, 9L, unread, 5L));
    assertThat(positions.lag(Topic.TASKS)).isEqualTo(7);
    assertThat(positions.lag(Topic.INPUTS)).isEqualTo(5);
    assertThat(positions.behindAt(Topic.TASKS)).isEqualTo(Map.of(behind, 3L));
  }

  private static boolean fits(String topic, int wanted, int found) {
    return Requirements.fits(
        FRAUD, new Requirements.Wanted(topic, wanted, new TreeMap<>()), found, 4);
  }
}
