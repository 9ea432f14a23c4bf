package dev.mutarank.engine.deep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.kind.internal.Sight;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What sets images, texts and sequences apart, with the user's model of them if there is one.
 *
 * @param <T> a decoded input
 */
public interface Medium<T> {
  /**
   * What one pass over an input gives.
   *
   * @param outputs the model's own; empty without a model
   * @param embedding empty where there is none
   * @param measures as {@link #measures} names them
   */
  record Reading(float[] outputs, float[] embedding, float[] measures) {}

  /** Input mutants: each changes an input in a way that should not change its class. */
  record Change<T>(String family, UnaryOperator<T> apply) {}

  /** Untrained networks that learn from {@link #sketch}, and how to train them. */
  record Student(String name, Stack stack, Descent descent) {}

  /** The kind's name, and the field of an input's data that holds it. */
  String name();

  /**
   * Reads an input.
   *
   * @throws BadInputException if the field's content is no such input
   */
  T decode(JsonNode content);

  long signature(T input);

  int batchSize();

  boolean hasModel();

  List<Reading> read(List<T> inputs);

  /** The model's outputs alone. */
  List<float[]> outputs(List<T> inputs);

  /** Whether the embedding is what the model's last layer reads. */
  boolean embedsWithModel();

  /** As {@link Kind#sight}. */
  default Sight sight() {
    return Sight.WHOLE;
  }

  default List<String> measures() {
    return List.of();
  }

  List<Change<T>> changes();

  /** The input as numbers of a fixed size that owe nothing to the model. */
  float[] sketch(T input);

  /**
   * Gives the sketch during training, perhaps changed at random. It is kept for every label, so it
   * must be small.
   */
  Function<SplittableRandom, float[]> lesson(T input);

  Student student(List<Stack.Example> examples, int members, int classes, SplittableRandom random);

  /** Runs trained students, as {@link Stack#load} does on each input's sketch. */
  default Function<List<T>, List<float[]>> load(Stack students, Compute compute) {
    Function<List<float[]>, List<float[]>> loaded = students.load(compute);
    return inputs -> loaded.apply(inputs.stream().map(this::sketch).toList());
  }

  /** What the detector of unfamiliar inputs sees of it. */
  float[] traits(T input, Reading reading);

  /** Trains a detector of its own into {@code learned}, if it is to have one. */
  default void trainDetector(
      List<Stack.Example> examples, Map<String, Tensor> learned, long seed, Progress progress) {}

  /** That detector, which gives each input's {@link Group#STRANGENESS}. */
  default Optional<Function<List<T>, List<float[]>>> detector(Map<String, Tensor> learned) {
    return Optional.empty();
  }

  /** As {@link Kind#view}; {@code classes} has the names by number. */
  View view(T input, Map<Integer, String> classes);

  void save(ArchiveWriter archive) throws IOException;
}
