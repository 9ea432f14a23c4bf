package dev.mutarank.streams.ranker;

import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import java.util.IntSummaryStatistics;

/** Publishes a bundle's rankers. Versions count from 1. */
public final class RankerTopic {
  private final Deployment deployment;
  private final RankerKeys keys;

  public RankerTopic(Deployment deployment, String bundle) {
    this.deployment = deployment;
    this.keys = new RankerKeys(bundle);
  }

  /** The highest version so far, or 0 where there is none. */
  public int latestVersion() {
    IntSummaryStatistics versions = new IntSummaryStatistics();
    try (TopicReader reader = new TopicReader(deployment, Topic.RANKERS)) {
      reader.catchUp((key, value) -> keys.versionOf(key).ifPresent(versions));
    }
    return Math.max(0, versions.getMax());
  }

  /** Adds the ranker as the next version, makes it the active one, and returns the version. */
  public int publish(Ranker ranker) {
    int version = latestVersion() + 1;
    try (TopicWriter writer = new TopicWriter(deployment)) {
      writer.write(
          Topic.RANKERS,
          keys.version(version),
          AvroCodec.RANKER.encode(
              Wire.toRecord(ranker, keys.bundle(), version, System.currentTimeMillis())));
      writer.flush();
      writer.write(
          Topic.RANKERS, keys.pointer(), AvroCodec.POINTER.encode(new RankerPointer(version)));
      writer.flush();
    }
    return version;
  }
}
