package dev.mutarank.streams.topology;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;

/**
 * Rewrites each state file daily, so that erased records leave the disk. Kafka Streams creates it
 * by name.
 */
public final class DailyCompaction implements RocksDBConfigSetter {
  @Override
  public void setConfig(String store, org.rocksdb.Options options, Map<String, Object> settings) {
    options.setPeriodicCompactionSeconds(Duration.ofDays(1).toSeconds());
  }

  @Override
  public void close(String store, org.rocksdb.Options options) {}
}
