package dev.mutarank.streams.graph;

import dev.mutarank.streams.kafka.MockTopic;

/** Lets the tests of other packages read a graph log without a broker. */
public final class GraphLogs {
  private GraphLogs() {}

  public static GraphLog on(MockTopic topic) {
    return new GraphLog(topic.reader());
  }
}
