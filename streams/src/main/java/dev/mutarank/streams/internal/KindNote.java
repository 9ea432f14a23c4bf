package dev.mutarank.streams.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * The record of the rankers topic that names the kind of the bundle that was started last. A sender
 * learns from it whether a graph's folder means its nodes, its edges or whole graphs.
 */
public final class KindNote {
  public static final String KEY = "kind";

  private KindNote() {}

  public static byte[] encode(KindProvider kind) {
    return kind.name().getBytes(UTF_8);
  }

  /** The kind's name; empty if no pipeline has written one, or the reader may not read it. */
  public static Optional<String> read(Deployment deployment) {
    List<String> names = new ArrayList<>();
    try (TopicReader reader = new TopicReader(deployment, Topic.RANKERS)) {
      reader.catchUp(
          (key, value) -> {
            if (key.equals(KEY) && value != null) {
              names.add(new String(value, UTF_8));
            }
          });
    } catch (KafkaUnavailableException e) {
      if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
          .noneMatch(AuthorizationException.class::isInstance)) {
        throw e;
      }
    }
    return names.stream().reduce((earlier, later) -> later);
  }
}
