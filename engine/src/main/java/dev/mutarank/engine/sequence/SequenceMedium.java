package dev.mutarank.engine.sequence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.deep.Medium;
import dev.mutarank.engine.deep.ModelFile;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.files.Numbers;
import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.picture.Geometry;
import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sequences of numbers, of vectors or of tokens. A decoded one has the shape [steps, values]. */
public final class SequenceMedium implements Medium<Tensor> {
  public static final String NAME = "sequence";

  private static final String SETTINGS = "sequence/settings.json";
  private static final String MODEL = "sequence/model.safetensors";
  private static final int MOST_STEPS = 10_000;
  private static final int WIDEST_SKETCH = 64;
  private static final float BYTE = 255;

  private final Settings settings;
  private final Optional<ModelFile> file;
  private final Optional<Tensor> embedding;
  private final Optional<Recurrent> model;

  /**
   * {@code width} counts the values of a step, and {@code sketchSteps} the steps that every sketch
   * is resampled to. With {@code bytes}, the labeled sequences were pixels.
   */
  private record Settings(
      int width, int sketchSteps, Readout readout, float threshold, boolean bytes) {}

  private SequenceMedium(
      Settings settings,
      Optional<ModelFile> file,
      Optional<RecurrentWeights> weights,
      Compute compute) {
    this.settings = settings;
    this.file = file;
    embedding = weights.flatMap(RecurrentWeights::embedding);
    model = weights.map(one -> new Recurrent(one, settings.readout(), compute));
  }

  /**
   * For {@code prepare}. {@code first} is one of the sequences, and {@code threshold} is that of
   * neuron coverage.
   */
  public static SequenceMedium of(
      Optional<ModelFile> file,
      Readout readout,
      float threshold,
      JsonNode first,
      Compute compute,
      Progress progress) {
    Optional<RecurrentWeights> weights = file.map(RecurrentWeights::read);
    weights.ifPresent(
        one ->
            progress.note(
                "The model is "
                    + one.describe()
                    + "; its --readout is "
                    + readout.name().toLowerCase(Locale.ROOT)));
    Tensor sample = NumberArray.of(first).values();
    boolean bytes =
        NumberArray.of(first).white() == BYTE
            && weights.flatMap(RecurrentWeights::embedding).isEmpty();
    if (bytes) {
      progress.note(
          "The values are unsigned bytes, so they are taken for pixels and divided by 255; save floats to keep them as they are");
    }
    int width =
        weights.map(RecurrentWeights::inputs).orElse(sample.data().length / sample.shape()[0]);
    return new SequenceMedium(
        new Settings(
            width,
            Math.max(16, Math.min(WIDEST_SKETCH, sample.shape()[0])),
            readout,
            threshold,
            bytes),
        file,
        weights,
        compute);
  }

  public static SequenceMedium read(ArchiveReader archive, Compute compute) {
    Optional<ModelFile> file = ModelFile.read(archive, MODEL);
    return new SequenceMedium(
        archive.readJson(SETTINGS, Settings.class),
        file,
        file.map(RecurrentWeights::read),
        compute);
  }

  @Override
  public String name() {
    return NAME;
  }

  /** Pixels are divided by 255 however they are encoded, unless that is done already. */
  @Override
  public Tensor decode(JsonNode content) {
    NumberArray array = NumberArray.of(content);
    boolean pixels =
        settings.bytes()
            && (array.white() == BYTE
                || Arrays.stream(Scores.doubles(array.values().data()))
                    .anyMatch(value -> value > 1));
    Tensor given = pixels ? scaled(array.values(), 1 / BYTE) : array.values();
    int steps = given.shape().length == 0 ? 0 : given.shape()[0];
    int width = embedding.isPresent() ? 1 : settings.width();
    if (steps == 0 || steps > MOST_STEPS || given.data().length != steps * width) {
      throw new BadInputException(
          "the sequence has the shape %s; give it 1 to 10,000 steps of %d value(s) each"
              .formatted(Arrays.toString(given.shape()), width));
    }
    return embedding
        .map(table -> embed(given.data(), table))
        .orElseGet(() -> given.reshape(steps, width));
  }

  @Override
  public long signature(Tensor sequence) {
    long hash = 0;
    for (float value : sequence.data()) {
      hash = hash * 0x9E3779B97F4A7C15L + Float.floatToIntBits(value) + 1;
    }
    return new Signature().add(hash).value();
  }

  @Override
  public int batchSize() {
    return settings.width() > WIDEST_SKETCH ? 32 : 256;
  }

  @Override
  public boolean hasModel() {
    return model.isPresent();
  }

  @Override
  public boolean embedsWithModel() {
    return hasModel();
  }

  @Override
  public List<Reading> read(List<Tensor> sequences) {
    float[] none = new float[0];
    return model
        .map(
            one ->
                one.run(
                    sequences,
                    pass ->
                        new Reading(
                            pass.outputs(),
                            pass.hidden(),
                            Coverage.measure(pass.layers(), settings.threshold()))))
        .orElseGet(() -> Collections.nCopies(sequences.size(), new Reading(none, none, none)));
  }

  @Override
  public List<String> measures() {
    return hasModel() ? Coverage.names() : List.of();
  }

  @Override
  public List<float[]> outputs(List<Tensor> sequences) {
    return model.orElseThrow().run(sequences, Recurrent.Pass::outputs);
  }

  @Override
  public List<Change<Tensor>> changes() {
    return List.of(
        new Change<>("timing", one -> without(one, 0)),
            new Change<>("timing", one -> without(one, one.shape()[0] / 2)),
        new Change<>("amplitude", one -> scaled(one, 0.9f)),
            new Change<>("amplitude", one -> scaled(one, 1.1f)));
  }

  /** Each value's course, resampled to one length. */
  @Override
  public float[] sketch(Tensor sequence) {
    Tensor courses =
        Tensor.stack(
                sequence.rows().stream().map(step -> Vectors.folded(step, WIDEST_SKETCH)).toList(),
                channels())
            .transpose();
    return Geometry.resize(
            new Picture(channels(), 1, sequence.shape()[0], courses.data()),
            1,
            settings.sketchSteps())
        .pixels();
  }

  @Override
  public Function<SplittableRandom, float[]> lesson(Tensor sequence) {
    float[] sketch = sketch(sequence);
    return unused -> sketch;
  }

  @Override
  public Student student(
      List<Stack.Example> examples, int members, int classes, SplittableRandom random) {
    int[] shape = {channels(), 1, settings.sketchSteps()};
    return new Student(
        "steps",
        new Stack(
            shape,
            Stack.scalingOf(examples, channels()),
            Layers.convolutional(members, random, shape, 4, new int[] {64, 64}, 64, classes)),
        Descent.of(examples.size(), 30, 64, 60, 5_000, 0.004f, 1f / examples.size()));
  }

  @Override
  public float[] traits(Tensor sequence, Reading reading) {
    Picture coarse =
        Geometry.resize(
            new Picture(1, channels(), settings.sketchSteps(), sketch(sequence)),
            Math.min(8, channels()),
            8);
    return Vectors.joined(List.of(Vectors.folded(reading.embedding(), 192), coarse.pixels()));
  }

  @Override
  public View view(Tensor sequence, Map<Integer, String> classes) {
    Optional<Coverage> coverage =
        model
            .filter(any -> !classes.isEmpty())
            .map(
                one ->
                    one.run(
                            List.of(sequence),
                            pass -> Coverage.of(pass.layers(), settings.threshold()))
                        .get(0));
    return new View(
        "",
        Stream.concat(
                Stream.of(SequenceFigures.of(sequence)), coverage.map(SequenceFigures::of).stream())
            .toList());
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    archive.addJson(SETTINGS, settings);
    ModelFile.save(file, archive, MODEL);
  }

  private int channels() {
    return Math.min(WIDEST_SKETCH, settings.width());
  }

  private static Tensor embed(float[] tokens, Tensor table) {
    return Tensor.stack(
        Arrays.stream(Scores.doubles(tokens))
            .mapToObj(
                token -> {
                  if (token != Math.rint(token) || token < 0 || token >= table.shape()[0]) {
                    throw new BadInputException(
                        "the sequence has the token %s; the model knows the whole numbers below %d"
                            .formatted(Numbers.wholeForm(String.valueOf(token)), table.shape()[0]));
                  }
                  return table.row((int) token);
                })
            .toList(),
        table.shape()[1]);
  }

  private static Tensor without(Tensor sequence, int step) {
    List<float[]> steps = new ArrayList<>(sequence.rows());
    if (steps.size() > 1) {
      steps.remove(step);
    }
    return Tensor.stack(steps, sequence.shape()[1]);
  }

  private static Tensor scaled(Tensor sequence, float factor) {
    return Tensor.vector(sequence.data().length, i -> factor * sequence.data()[i])
        .reshape(sequence.shape());
  }
}
