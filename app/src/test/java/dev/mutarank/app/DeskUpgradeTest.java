package dev.mutarank.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicSetup;
import dev.mutarank.streams.kafka.TopicWriter;
import dev.mutarank.streams.topology.RankingTopology;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

class DeskUpgradeTest extends SharedBroker {
  private static final String PREFIX = "upgraded";

  @Test
  void labelsCountOnceADeploymentHasGainedTheDeskTopic() throws Exception {
    Deployment deployment = deployment(PREFIX);
    TopicSetup.ensure(deployment, 2, RankingTopology.stores());
    try (Admin admin = deployment.admin()) {
      admin.deleteTopics(List.of(deployment.topic(Topic.DESK))).all().get();
      await()
          .atMost(PATIENCE)
          .until(() -> !admin.listTopics().names().get().contains(deployment.topic(Topic.DESK)));
    }
    try (Server before = serve(bundle, PREFIX, "--no-create-topics")) {
      send(PREFIX, "old", ROW);
      assertThat(pending(PREFIX)).containsExactly("old");
      assertThat(before.log()).content().contains("wait behind inputs");
    }

    try (Server after = serve(bundle, PREFIX);
        TopicWriter writer = new TopicWriter(deployment)) {
      writer.write(Topic.LABELS, "old", "{\"label\":\"yes\"}".getBytes(UTF_8));
      writer.flush();
      assertThat(pending(PREFIX)).isEmpty();
      assertThat(after.log()).content().doesNotContain("wait behind inputs");
    }
  }
}
