package dev.mutarank.engine.text;

import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.internal.MissingLibrary;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The sentence encoder all-MiniLM-L6-v2, of which a process holds one copy. Thread-safe. */
public final class Encoder {
  public static final int WIDTH = 384;

  /** It was trained on 128 word pieces, of which two mark the start and the end. */
  static final int CHUNK = 126;

  /** Of a text with more chunks, this many are taken at even distances. */
  static final int MOST_CHUNKS = 128;

  private static @Nullable Tokenizer sharedTokenizer;

  private final Tokenizer tokenizer = tokenizer();
  private final ChunkEncoder network;

  public Encoder(Compute compute) {
    network = ChunkEncoder.shared(compute);
    compute.lasting().onnxDevices().forEach(compute::noteOnnxOn);
  }

  /** The embedding of the text's first {@code pieces} word pieces, at a length of one. */
  public float[] embedStart(String text, int pieces) {
    long[] all = tokenizer.split(text);
    return network.embed(Arrays.copyOf(all, Math.min(pieces, all.length)));
  }

  /** The mean of all its chunks' embeddings, at a length of one. */
  float[] embedWhole(String text) {
    return Vectors.unit(
        Vectors.mean(chunks(tokenizer.split(text)).stream().map(network::embed).toList()));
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

  private static synchronized Tokenizer tokenizer() {
    if (sharedTokenizer == null) {
      sharedTokenizer =
          new Tokenizer(resource("all-minilm-l6-v2-q-tokenizer.json"), 0, new Compute("cpu"));
    }
    return sharedTokenizer;
  }

  static ModelFile resource(String name) {
    try (InputStream in = Encoder.class.getResourceAsStream("/" + name)) {
      if (in == null) {
        throw MissingLibrary.error("the text encoder");
      }
      return new ModelFile(name, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
