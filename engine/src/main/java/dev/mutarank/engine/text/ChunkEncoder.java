package dev.mutarank.engine.text;

import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Batch;
import dev.mutarank.engine.runtime.OnnxRunner;
import dev.mutarank.engine.runtime.Ort;
import dev.mutarank.engine.tensor.Compute;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The encoder on a device, loaded once for all bundles of a process. Thread-safe. */
final class ChunkEncoder {
  private static final long START = 101;
  private static final long END = 102;
  private static final int CACHED = 1 << 16;
  private static final Map<Compute, ChunkEncoder> LOADED = new ConcurrentHashMap<>();

  /**
   * The latest chunks' embeddings, about 100 MB of them: {@code prepare} reads a text twice, and
   * boilerplate repeats.
   */
  private final Map<Long, float[]> cache = new LinkedHashMap<>();

  private final OnnxRunner network;

  private ChunkEncoder(Compute device) {
    ModelFile file = Encoder.resource("all-minilm-l6-v2-q.onnx");
    network =
        new OnnxRunner(EncoderGraph.of(Ort.parse(file.bytes(), file.name()).orElseThrow()), device);
  }

  static ChunkEncoder shared(Compute compute) {
    return LOADED.computeIfAbsent(compute.lasting(), ChunkEncoder::new);
  }

  /** The mean of the pieces' states, at a length of one. */
  float[] embed(long[] pieces) {
    Signature key = new Signature();
    Arrays.stream(pieces).forEach(key::add);
    synchronized (cache) {
      float[] known = cache.get(key.value());
      if (known != null) {
        return known;
      }
    }
    float[] embedding = run(pieces);
    synchronized (cache) {
      cache.put(key.value(), embedding);
      if (cache.size() > CACHED) {
        cache.remove(cache.keySet().iterator().next());
      }
    }
    return embedding;
  }

  /**
   * One chunk a call: the model scales its 8-bit numbers per call, so a batch would change each
   * result.
   */
  private float[] run(long[] pieces) {
    long[] marked = new long[pieces.length + 2];
    marked[0] = START;
    System.arraycopy(pieces, 0, marked, 1, pieces.length);
    marked[marked.length - 1] = END;
    return Vectors.unit(
        network.run(new Batch.Tokens(marked), List.of(EncoderGraph.OUTPUT)).get(0).data());
  }
}
