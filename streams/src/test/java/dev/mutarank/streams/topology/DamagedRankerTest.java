package dev.mutarank.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.avro.RankerPointer;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.ranker.ActiveRanker;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DamagedRankerTest extends SampleBundle {

  private final Map<String, byte[]> topic = new HashMap<>();

  private void publish(int version, Ranker ranker) {
    topic.put(
        bundle.id() + "/" + version,
        AvroCodec.RANKER.encode(Wire.toRecord(ranker, bundle.id(), version, 0, "")));
    topic.put(bundle.id() + "/active", AvroCodec.POINTER.encode(new RankerPointer(version, true)));
  }

  private ActiveRanker.Loaded afterRestart(String lastUsed) {
    ActiveRanker restarted = new ActiveRanker(bundle, new SimpleMeterRegistry());
    restarted.refresh(topic::get);
    restarted.resume(lastUsed, topic::get);
    return restarted.refresh(topic::get);
  }

  @Test
  void aRestartKeepsTheLastGoodRankerUntilThereIsANewOne() {
    publish(1, bundle.ranker(Methods.CONFIDENCE, Progress.SILENT));
    String used = afterRestart("").identity();
    Ranker own = bundle.ranker();
    publish(2, new Ranker(own.method(), own.featureNames(), own.mutants(), new byte[] {'{'}));

    assertThat(afterRestart(used + "/17").identity()).isEqualTo(used);
    assertThat(afterRestart("another-bundle/1/5/17").version()).isZero();
    publish(3, own);
    assertThat(afterRestart(used + "/17").version()).isEqualTo(3);
  }
}
