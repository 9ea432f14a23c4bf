package dev.mutarank.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.connectors.kserve.KserveJoin;
import dev.mutarank.connectors.labelstudio.StudioTasks;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.queue.Desk;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.header.Headers;

/**
 * The routes that other systems post to. Each answers only once the brokers have what it brought.
 */
record WebhookRoutes(Desk desk, ToLongFunction<String> admittedAt, boolean kserve) {
  void addTo(Routes routes) {
    routes.post(
        "/label-studio",
        context -> {
          List<LabelRecord> labels =
              StudioTasks.ofWebhook(new String(Access.body(context), UTF_8), admittedAt);
          labels.forEach(desk::label);
          context.json(Map.of("labels", labels.size()));
        });
    routes.post(
        "/kserve",
        context -> {
          if (!kserve) {
            throw new Refusal(
                HttpStatus.NOT_FOUND, "start 'mutarank run' with --kserve to receive these events");
          }
          String id = Objects.requireNonNullElse(context.header("Ce-Id"), "");
          Headers headers =
              KserveJoin.headersOf(id, Objects.requireNonNullElse(context.header("Ce-Type"), ""));
          desk.store(Topic.KSERVE, id, Access.body(context), headers);
          context.json(Map.of("id", id));
        });
  }
}
