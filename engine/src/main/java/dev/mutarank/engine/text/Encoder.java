package dev.mutarank.engine.text;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Batch;
import dev.mutarank.engine.runtime.OnnxRunner;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The sentence encoder all-MiniLM-L6-v2. Thread-safe. */
public final class Encoder {
  public static final int WIDTH = 384;

  /** It was trained on 128 word pieces, of which two mark the start and the end. */
  static final int CHUNK = 126;

  /** Of a text with more chunks, this many are taken at even distances. */
  static final int MOST_CHUNKS = 128;

  private static final long START = 101;
  private static final long END = 102;
  private static final int CACHED = 1 << 16;

  /**
   * The latest chunks' embeddings, about 100 MB of them: {@code prepare} reads a text twice, and
   * boilerplate repeats.
   */
  private static final Map<Long, float[]> CACHE = new LinkedHashMap<>();

  private final Tokenizer tokenizer;
  private final OnnxRunner network;

  public Encoder(Compute compute) {
    tokenizer = new Tokenizer(resource("all-minilm-l6-v2-q-tokenizer.json"), 0, compute);
    network = new OnnxRunner(resource("all-minilm-l6-v2-q.onnx").bytes(), compute);
  }

  /** The embedding of the text's first {@code pieces} word pieces, at a length of one. */
  public float[] embedStart(String text, int pieces) {
    long[] all = tokenizer.split(text);
    return embed(Arrays.copyOf(all, Math.min(pieces, all.length)));
  }

  /** The mean of all its chunks' embeddings, at a length of one. */
  float[] embedWhole(String text) {
    return Vectors.unit(
        Vectors.mean(chunks(tokenizer.split(text)).stream().map(this::embed).toList()));
  }

  /** Chunks of nearly equal length that the encoder reads whole. */
  static List<long[]> chunks(long[] pieces) {
    int count = Math.max(1, (pieces.length + CHUNK - 1) / CHUNK);
    int taken = Math.min(count, MOST_CHUNKS);
    return LongStream.range(0, taken)
        .map(i -> i * count / taken)
        .mapToObj(
            chunk ->
                Arrays.copyOfRange(
                    pieces,
                    (int) (chunk * pieces.length / count),
                    (int) ((chunk + 1) * pieces.length / count)))
        .toList();
  }

  /**
   * One chunk a call: the model scales its 8-bit numbers per call, so a batch would change each
   * result.
   */
  private float[] embed(long[] pieces) {
    Signature key = new Signature();
    Arrays.stream(pieces).forEach(key::add);
    synchronized (CACHE) {
      float[] known = CACHE.get(key.value());
      if (known != null) {
        return known;
      }
    }
    long[] marked =
        Stream.of(LongStream.of(START), Arrays.stream(pieces), LongStream.of(END))
            .flatMapToLong(part -> part)
            .toArray();
    float[] embedding =
        Vectors.unit(
            Vectors.mean(
                network
                    .run(new Batch.Tokens(marked), List.of("last_hidden_state"))
                    .get(0)
                    .first()
                    .rows()));
    synchronized (CACHE) {
      CACHE.put(key.value(), embedding);
      if (CACHE.size() > CACHED) {
        CACHE.remove(CACHE.keySet().iterator().next());
      }
    }
    return embedding;
  }

  private static ModelFile resource(String name) {
    try (InputStream in = requireNonNull(Encoder.class.getResourceAsStream("/" + name), name)) {
      return new ModelFile(name, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
