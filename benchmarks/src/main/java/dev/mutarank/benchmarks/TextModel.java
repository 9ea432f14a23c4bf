package dev.mutarank.benchmarks;

import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.net.Descent;
import dev.mutarank.engine.net.Layers;
import dev.mutarank.engine.net.Scaling;
import dev.mutarank.engine.net.Stack;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.text.TextMedium;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A classifier to be tested, of the sorts that the LongTest study uses, or a stronger one that
 * reads every word.
 */
enum TextModel {
  WEAK("linear on the start's embedding, 30 steps", 30),
  LINEAR("linear on the start's embedding", 600),
  NETWORK("a network on the start's embedding", 600),
  WORDS("linear on all words", 600);

  private static final int PIECES = 254;

  final String title;
  private final int steps;

  TextModel(String title, int steps) {
    this.title = title;
    this.steps = steps;
  }

  /** Trains on {@code training}, and answers {@code asked}. */
  Map<String, Prediction> predict(
      List<Mail> training,
      List<Mail> asked,
      Function<Mail, String> text,
      TextMedium medium,
      Compute compute) {
    Function<List<Mail>, List<float[]>> read =
        mails ->
            Parallel.map(
                mails,
                mail ->
                    this == WORDS
                        ? medium.sketch(text.apply(mail))
                        : medium.encoder().embedStart(text.apply(mail), PIECES));
    List<float[]> rows = read.apply(training);
    int width = rows.get(0).length;
    int classes = Mail.CLASSES.size();
    SplittableRandom random = Seeds.stream(0, name());
    Map<String, Tensor> weights =
        this == NETWORK
            ? Layers.dense(1, random, width, 100, classes)
            : Layers.dense(1, random, width, classes);
    List<Stack.Example> examples = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      float[] row = rows.get(i);
      examples.add(
          new Stack.Example(unused -> row, Mail.CLASSES.indexOf(training.get(i).label()), -1));
    }
    Descent descent =
        new Descent(steps, 64, this == NETWORK ? 0.005f : 0.05f, 0.1f / rows.size(), true);
    List<float[]> logs =
        new Stack(new int[] {width}, Scaling.NONE, weights)
            .train(examples, descent, random, compute, step -> {})
            .load(compute)
            .apply(read.apply(asked));
    return IntStream.range(0, asked.size())
        .boxed()
        .collect(Collectors.toMap(i -> asked.get(i).id(), i -> prediction(logs.get(i), classes)));
  }

  private static Prediction prediction(float[] logs, int classes) {
    return new Prediction(
        Outcome.largest(logs, 0, classes), Tensor.vector(classes, c -> Math.exp(logs[c])).data());
  }
}
