package dev.mutarank.app.report;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.evaluate.Evaluation;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.rank.Features;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Examples of one pair of classes that the model confuses: some of those mistakes, and some inputs
 * of the true class that it gets right.
 */
public record Gallery(String truth, String predicted, List<Example> examples) {
  private static final int PAIRS = 3;
  private static final int MISTAKES = 3;
  private static final int RIGHT = 2;
  private static final int EXCERPT = 400;

  /** One input, as its kind shows it. */
  public record Example(
      String id, String verdict, String text, boolean hasText, List<View.Figure> figures) {}

  /**
   * {@code inputs} hands over the inputs with the given ids. The surest answers are shown, since
   * they teach most.
   */
  public static List<Gallery> of(
      Evaluation evaluation,
      List<Features> features,
      Map<String, String> truth,
      Kind<?> kind,
      Function<Set<String>, Map<String, Input>> inputs) {
    List<String> classes = kind.layout().classes();
    List<Features> surestFirst =
        features.stream().sorted(Comparator.comparingDouble(Features::doubt)).toList();
    Map<Evaluation.Confusion, List<Features>> chosen = new LinkedHashMap<>();
    evaluation.confusions().stream()
        .filter(pair -> classes.contains(pair.truth()))
        .limit(PAIRS)
        .forEach(
            pair -> {
              Function<String, Stream<Features>> called =
                  answer ->
                      surestFirst.stream()
                          .filter(
                              one ->
                                  pair.truth().equals(truth.get(one.id()))
                                      && classes.get(one.answer()).equals(answer));
              chosen.put(
                  pair,
                  Stream.concat(
                          called.apply(pair.predicted()).limit(MISTAKES),
                          called.apply(pair.truth()).limit(RIGHT))
                      .toList());
            });
    Map<String, Input> byId =
        inputs.apply(
            chosen.values().stream()
                .flatMap(List::stream)
                .map(Features::id)
                .collect(Collectors.toSet()));
    return chosen.entrySet().stream()
        .map(
            pair -> {
              Evaluation.Confusion confusion = pair.getKey();
              List<Integer> both =
                  List.of(
                      classes.indexOf(confusion.predicted()), classes.indexOf(confusion.truth()));
              return new Gallery(
                  confusion.truth(),
                  confusion.predicted(),
                  pair.getValue().stream()
                      .map(
                          one ->
                              example(
                                  one,
                                  (one.answer() == both.get(0) ? "wrong: " : "right: ")
                                      + classes.get(one.answer()),
                                  kind.view(requireNonNull(byId.get(one.id())), both)))
                      .toList());
            })
        .toList();
  }

  private static Example example(Features features, String verdict, View view) {
    String text =
        view.text().length() > EXCERPT ? view.text().substring(0, EXCERPT) + "…" : view.text();
    return new Example(features.id(), verdict, text, !text.isEmpty(), view.figures());
  }
}
