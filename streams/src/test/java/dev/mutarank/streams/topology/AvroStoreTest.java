package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.Lease;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

class AvroStoreTest {
  @Property(tries = 50, seed = "9")
  void readsWhatWasLastWrittenHoweverItWasWritten(@ForAll long seed, @ForAll boolean sparse) {
    AvroStore<Lease> plain = new AvroStore<>(store(), AvroCodec.LEASE);
    AvroStore<Lease> table = sparse ? plain.sparse() : plain;
    Map<String, Lease> expected = new HashMap<>();
    SplittableRandom random = new SplittableRandom(seed);
    for (long step = 0; step < 200; step++) {
      String key = "id-" + random.nextInt(3);
      Lease lease = new Lease("labeler", step);
      switch (random.nextInt(4)) {
        case 0 -> {
          table.put(key, lease);
          expected.put(key, lease);
        }
        case 1 -> {
          table.putAndCache(key, lease);
          expected.put(key, lease);
        }
        case 2 -> {
          table.remove(key);
          expected.remove(key);
        }
        default -> assertThat(table.find(key)).isEqualTo(Optional.ofNullable(expected.get(key)));
      }
    }
    Map<String, Lease> stored = new HashMap<>();
    table.forEach(stored::put);
    assertThat(stored).isEqualTo(expected);
  }

  private static KeyValueStore<String, byte[]> store() {
    KeyValueStore<String, byte[]> store =
        Stores.keyValueStoreBuilder(
                Stores.inMemoryKeyValueStore("leases"), Serdes.String(), Serdes.ByteArray())
            .withLoggingDisabled()
            .build();
    store.init(new MockProcessorContext<>().getStateStoreContext(), store);
    return store;
  }
}
