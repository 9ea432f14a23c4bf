package dev.mutarank.streams.topology;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.Options;

/** Rewrites each state file daily, so that erased records leave the disk. */
public final class DailyCompaction implements RocksDBConfigSetter {
  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    options.setPeriodicCompactionSeconds(Duration.ofDays(1).toSeconds());
  }

  @Override
  public void close(String store, Options options) {}
}
