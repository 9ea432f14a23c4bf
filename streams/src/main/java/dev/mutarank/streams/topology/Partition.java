package dev.mutarank.streams.topology;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputRecord;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.streams.graph.GraphWatch;
import java.time.Duration;

/** What the parts of one partition's processor share. */
record Partition(
    RankingTopology topology, int number, PartitionStores stores, Outbox outbox, Meters meters) {
  Bundle bundle() {
    return topology.bundle();
  }

  Layout layout() {
    return bundle().featurizer().layout();
  }

  Limits limits() {
    return topology.limits();
  }

  GraphWatch graph() {
    return topology.graph();
  }

  long now() {
    return outbox.now();
  }

  boolean isOlder(long time, Duration age) {
    return now() - time > age.toMillis();
  }

  /** Counts something that happened to an input. */
  void count(String event) {
    meters.count(event);
  }

  /** The content of an input that is waiting or pending. */
  InputRecord input(String id) {
    return Envelopes.input(stores.payloads().find(id).orElseThrow());
  }

  static boolean isOpen(InputEntry entry) {
    return entry.getState() == InputState.WAITING || entry.getState() == InputState.PENDING;
  }
}
