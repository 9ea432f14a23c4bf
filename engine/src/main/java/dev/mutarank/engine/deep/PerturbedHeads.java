package dev.mutarank.engine.deep;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The model with noise on its last layer's weights. Noise adds its own product with the hidden
 * layer to the logits, so all mutants cost one matrix product, and the weights themselves need not
 * be known.
 */
final class PerturbedHeads {
  private static final String NOISE = "perturbed/noise";
  private static final int MUTANTS = 10;
  private static final int SAMPLE = 2_000;

  /** The noise moves a logit by this share of the logits' usual spread. */
  private static final double STRENGTH = 0.15;

  private final NDArray noise;
  private final DeepParts.Settings settings;
  private final Compute compute;

  private PerturbedHeads(Tensor noise, DeepParts.Settings settings, Compute compute) {
    this.noise = compute.keep(compute.upload(noise));
    this.settings = settings;
    this.compute = compute;
  }

  static void train(Study<?> study, Map<String, Tensor> learned, SplittableRandom random) {
    List<Medium.Reading> sample =
        study.examples().stream().limit(SAMPLE).map(Study.Example::reading).toList();
    int width = sample.get(0).embedding().length;
    double hidden =
        sample.stream()
            .mapToDouble(one -> Vectors.squaredDistance(one.embedding(), new float[width]))
            .average()
            .orElseThrow();
    double logits =
        sample.stream()
            .map(one -> Scores.doubles(study.settings().logProbabilities(one.outputs())))
            .mapToDouble(StatUtils::populationVariance)
            .average()
            .orElseThrow();
    learned.put(
        NOISE,
        Tensor.gaussian(
            random,
            STRENGTH * Math.sqrt(logits / Math.max(1e-12, hidden)),
            width,
            MUTANTS * study.settings().classes().size()));
  }

  static Optional<PerturbedHeads> load(DeepParts parts, Compute compute) {
    return Optional.ofNullable(parts.learned().get(NOISE))
        .map(noise -> new PerturbedHeads(noise, parts.settings(), compute));
  }

  Group group() {
    return new Group("perturbed", Group.Role.MUTANTS, "weight", MUTANTS);
  }

  /** Per input, log-probabilities of shape [mutants, classes]. */
  List<float[]> run(List<Medium.Reading> readings) {
    int classes = settings.classes().size();
    Tensor hidden =
        Tensor.stack(
            readings.stream().map(Medium.Reading::embedding).toList(),
            readings.get(0).embedding().length);
    Tensor own =
        Tensor.stack(
            readings.stream().map(one -> settings.logProbabilities(one.outputs())).toList(),
            1,
            classes);
    return compute
        .scoped(
            () ->
                Tensor.of(
                    compute
                        .upload(hidden)
                        .matMul(noise)
                        .reshape(readings.size(), MUTANTS, classes)
                        .add(compute.upload(own))
                        .logSoftmax(2)))
        .rows();
  }
}
