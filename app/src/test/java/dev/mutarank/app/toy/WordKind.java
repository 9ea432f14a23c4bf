package dev.mutarank.app.toy;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * A toy kind, whose inputs are single words. Its model calls a word a plural if it ends in s. Each
 * mutant knows which class the labels of the other folds give to a word's last two letters.
 */
final class WordKind extends LoadedKind<String> {
  static final String NAME = "word";
  static final String PART = "word/endings.json";
  static final List<String> CLASSES = List.of("singular", "plural");
  static final int FOLDS = 3;

  /** Per ending, the number of labels of shape [folds, classes] that each mutant has seen. */
  record Endings(Map<String, float[]> counts) {}

  private final Endings endings;

  WordKind(Endings endings) {
    super(NAME, CLASSES);
    this.endings = endings;
    add(MODEL, words -> words.stream().map(WordKind::model).toList());
    add(new Group("endings", Group.Role.CROSS_FITTED, Group.MODEL_FAMILY, FOLDS), this::mutants);
  }

  static String ending(String word) {
    return word.substring(word.length() - 2);
  }

  @Override
  public String read(ParsedInput input) {
    String word = input.fields().path(NAME).asText();
    if (word.length() < 2) {
      throw new BadInputException("the word is too short; give two letters or more");
    }
    return word;
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    archive.addJson(PART, endings);
  }

  private static float[] model(String word) {
    return Prediction.ofScore(word.endsWith("s") ? 1 : 0, 0.8, 2).logProbabilities();
  }

  private List<float[]> mutants(List<String> words) {
    return words.stream().map(this::byFold).toList();
  }

  private float[] byFold(String word) {
    float[] counts = endings.counts().getOrDefault(ending(word), new float[2 * FOLDS]);
    return Tensor.vector(
            counts.length, i -> Math.log((counts[i] + 1) / (counts[i] + counts[i ^ 1] + 2)))
        .data();
  }
}
