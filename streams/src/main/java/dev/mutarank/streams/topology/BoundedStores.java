package dev.mutarank.streams.topology;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompactionOptionsUniversal;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;

/**
 * Gives all of a process's state stores one budget of native memory, in place of 100 MB each. Kafka
 * Streams creates it by name.
 */
public final class BoundedStores implements RocksDBConfigSetter {
  private static final long BUDGET = 256L << 20;
  private static final long FOR_WRITES = 128L << 20;

  static {
    RocksDB.loadLibrary();
  }

  private static final Cache CACHE = new LRUCache(BUDGET, -1, false, 0.2);
  private static final WriteBufferManager WRITES = new WriteBufferManager(FOR_WRITES, CACHE);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    new DailyCompaction().setConfig(store, options, settings);
    BlockBasedTableConfig tables = (BlockBasedTableConfig) options.tableFormatConfig();
    tables.setBlockCache(CACHE);
    tables.setCacheIndexAndFilterBlocks(true);
    tables.setCacheIndexAndFilterBlocksWithHighPriority(true);
    options.setTableFormatConfig(tables);
    options.setWriteBufferManager(WRITES);
    options.setWriteBufferSize(8L << 20);
    // Most lookups are of ids that are new.
    options.setMemtablePrefixBloomSizeRatio(0.05);
    options.setMemtableWholeKeyFiltering(true);
    options.setOptimizeFiltersForHits(false);
    // The default lets deleted records take twice the room of the living.
    try (CompactionOptionsUniversal compaction = new CompactionOptionsUniversal()) {
      options.setCompactionOptionsUniversal(compaction.setMaxSizeAmplificationPercent(100));
    }
  }

  /** The cache is shared, and lasts as long as the process. */
  @Override
  public void close(String store, Options options) {}
}
