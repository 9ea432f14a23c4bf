package dev.mutarank.papers;

import dev.mutarank.engine.Progress;
import dev.mutarank.engine.deep.DeepParts;
import dev.mutarank.engine.deep.DeepRecipe;
import dev.mutarank.engine.deep.Item;
import dev.mutarank.engine.deep.Medium;
import dev.mutarank.engine.deep.Study;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.text.TextMedium;
import java.util.List;
import java.util.Map;

/**
 * The published recipes: the meta-model for images, LongTest for texts, and neuron coverage for
 * sequences.
 */
public final class DeepPaperRecipe implements DeepRecipe {
  /** What one training works with; its results go into {@code learned}. */
  record Run(Map<String, Tensor> learned, long seed, Compute compute, Progress progress) {}

  @Override
  public String name() {
    return "paper";
  }

  @Override
  public <T> String train(
      Study<T> study, Map<String, Tensor> learned, long seed, Compute compute, Progress progress) {
    Run run = new Run(learned, seed, compute, progress);
    if (study.medium() instanceof ImageMedium images) {
      DeepEnsemble.train(study, images.sketches(), run);
      return MetaModel.NAME;
    }
    if (study.medium() instanceof TextMedium texts) {
      List<String> documents =
          study.reference().stream().map(label -> (String) study.decode(label.input())).toList();
      LongTestVectors.train(texts.encoder(), documents, run);
      return LongTest.NAME;
    }
    return PaperMethods.COVERAGE;
  }

  @Override
  public <T> Map<Group, Runner<T>> load(Medium<T> medium, DeepParts parts, Compute compute) {
    if (medium instanceof TextMedium texts) {
      return Map.of(
          LongTestVectors.GROUP,
          items ->
              LongTestVectors.of(
                  texts.encoder(),
                  Item.inputs(items).stream().map(String.class::cast).toList(),
                  parts.learned(),
                  compute));
    }
    return medium instanceof ImageMedium
        ? DeepEnsemble.load(medium, parts.learned(), compute)
        : Map.of();
  }
}
