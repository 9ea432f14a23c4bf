package dev.mutarank.papers;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.text.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * LongTest's first four steps: clean a document, cut it into ten chunks, embed them side by side,
 * and keep 128 principal components.
 */
final class LongTestVectors {
  static final int COMPONENTS = 128;
  static final Group GROUP =
      Group.measures(
          "longtest", IntStream.range(0, COMPONENTS).mapToObj(i -> "longtest." + i).toList());

  private static final int CHUNKS = 10;

  /** Where Sentence-Transformers cuts a text off for this encoder, less its two marks. */
  private static final int PIECES = 254;

  private LongTestVectors() {}

  /** {@code count} chunks of consecutive words; the first ones take what is left over. */
  static List<String> chunks(String text, int count) {
    List<String> words =
        Pattern.compile("\\S+")
            .matcher(text.replaceAll("[^A-Za-z0-9\\s]", ""))
            .results()
            .map(MatchResult::group)
            .toList();
    IntUnaryOperator start =
        chunk -> chunk * (words.size() / count) + Math.min(chunk, words.size() % count);
    return IntStream.range(0, count)
        .mapToObj(chunk -> words.subList(start.applyAsInt(chunk), start.applyAsInt(chunk + 1)))
        .map(chunk -> String.join(" ", chunk))
        .toList();
  }

  /** The components are fitted on the labeled documents alone. */
  static void train(Encoder encoder, List<String> texts, DeepPaperRecipe.Run run) {
    List<float[]> rows = new ArrayList<>();
    for (List<String> batch : Batches.of(texts, 32)) {
      rows.addAll(embed(encoder, batch));
      run.progress().advance("Embedding LongTest's chunks", rows.size(), texts.size());
    }
    Pca pca = Pca.fit(rows, COMPONENTS, Seeds.stream(run.seed(), "pca"), run.compute());
    run.learned().put("pca/mean", pca.mean());
    run.learned().put("pca/axes", pca.axes());
  }

  static List<float[]> of(
      Encoder encoder, List<String> texts, Map<String, Tensor> learned, Compute compute) {
    return new Pca(Layers.get(learned, "pca/mean"), Layers.get(learned, "pca/axes"))
        .project(embed(encoder, texts), compute);
  }

  private static List<float[]> embed(Encoder encoder, List<String> texts) {
    return Parallel.map(
        texts,
        text ->
            Vectors.joined(
                chunks(text, CHUNKS).stream()
                    .map(chunk -> encoder.embedStart(chunk, PIECES))
                    .toList()));
  }
}
