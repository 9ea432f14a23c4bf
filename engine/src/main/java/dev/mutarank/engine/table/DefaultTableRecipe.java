package dev.mutarank.engine.table;

import static java.util.Map.entry;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.kind.Folds;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Xgboost;
import dev.mutarank.engine.table.internal.NumberMutants;
import dev.mutarank.engine.tensor.Compute;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Cross-fitted tree models of three sorts and linear ones, and small changes of the numbers that
 * matter most. The model mutants are trained from the labels, so they serve any model, and logged
 * predictions.
 */
final class DefaultTableRecipe implements TableRecipe {
  static final int FOLDS = NumberMutants.FOLDS;

  private static final Map<String, Object> DEEP =
      Map.ofEntries(
          entry("max_depth", 5),
          entry("eta", 0.2),
          entry("colsample_bynode", 0.5),
          entry("min_child_weight", 2),
          entry("lambda", 5),
          entry("max_cat_to_onehot", 4),
          entry("max_cat_threshold", 16));
  private static final Map<String, Object> SHALLOW =
      Map.ofEntries(
          entry("max_depth", 2),
          entry("eta", 0.3),
          entry("colsample_bynode", 0.5),
          entry("lambda", 10),
          entry("max_cat_to_onehot", 64));

  /** Trees per member, over all classes. They bound what a row costs in service. */
  private static final int DEEP_TREES = 1_000;

  /** With fewer labels of each class, trees are slow to train and learn next to nothing. */
  private static final int FEWEST_PER_CLASS_FOR_TREES = 4;

  private static final int MOST_ROUNDS = 100;
  private static final int FOREST_TREES = 350;
  private static final int FOREST_ROWS = 350_000;
  private static final double FOREST_FLOOR = 0.005;

  @Override
  public String name() {
    return Methods.DEFAULT;
  }

  @Override
  public Mutants train(
      TableSubject subject, List<Example> examples, long seed, Compute compute, Progress progress) {
    List<Integer> nudged =
        subject
            .model()
            .filter(model -> !model.isDear())
            .flatMap(model -> subject.predictor(compute))
            .map(model -> Nudges.choose(model, examples, seed))
            .orElse(List.of());
    long labeledClasses = examples.stream().map(Example::label).distinct().count();
    if (!Folds.areEnough(examples.size(), labeledClasses, progress)) {
      return new Mutants(Methods.CONFIDENCE, List.of(), nudged);
    }
    int classes = subject.classes().size();
    List<TokenCounts> tokens =
        IntStream.range(0, subject.columns().readings().size())
            .mapToObj(reading -> TokenCounts.of(examples, reading, classes))
            .toList();
    Mutants fitted =
        fit(
            subject.columns(),
            tokens,
            new NumberMutants.Examples(Collections.nCopies(FOLDS, examples), classes),
            seed,
            progress);
    return new Mutants(fitted.method(), fitted.stacks(), nudged, fitted.linear(), tokens);
  }

  /** Trains the model mutants alone. */
  static Mutants fit(
      Columns columns,
      List<TokenCounts> tokens,
      NumberMutants.Examples examples,
      long seed,
      Progress progress) {
    if (!Xgboost.isAvailable()) {
      throw new BadInputException(Xgboost.HOW_TO_INSTALL);
    }
    List<Example> first = examples.byMember().get(0);
    long labeledClasses = first.stream().map(Example::label).distinct().count();
    List<TokenEncoding> encodings = tokens.stream().map(TokenEncoding::new).toList();
    LinearInputs inputs = new LinearInputs(columns, encodings, examples.classes());
    return new Mutants(
        Methods.DEFAULT,
        first.size() < FEWEST_PER_CLASS_FOR_TREES * labeledClasses
            ? List.of()
            : stacks(new TreeInputs(columns, encodings), examples, seed, progress),
        List.of(),
        new LinearTraining(inputs, examples.byMember(), seed).members(),
        tokens);
  }

  @Override
  public Map<Group, Runner> load(TableParts parts, Optional<Predictor> model, Compute compute) {
    Map<Group, Runner> groups = new LinkedHashMap<>();
    model
        .filter(any -> !parts.mutants().nudged().isEmpty())
        .map(one -> new Nudges(one, parts.mutants().nudged()))
        .ifPresent(nudges -> groups.put(nudges.group(), nudges::run));
    List<TokenEncoding> encodings =
        parts.mutants().tokens().stream().map(TokenEncoding::new).toList();
    TreeInputs forTrees = new TreeInputs(parts.columns(), encodings);
    for (TreeStack stack : parts.mutants().stacks()) {
      groups.put(
          crossFitted(stack.name()), rows -> stack.run(rows, forTrees, parts.classes().size()));
    }
    if (!parts.mutants().linear().isEmpty()) {
      LinearInputs inputs = new LinearInputs(parts.columns(), encodings, parts.classes().size());
      groups.put(
          crossFitted(LinearStack.NAME), new LinearStack(inputs, parts.mutants().linear())::run);
    }
    return groups;
  }

  private static Group crossFitted(String name) {
    return new Group(name, Group.Role.CROSS_FITTED, Group.MODEL_FAMILY, FOLDS);
  }

  private record Sort(String name, double floor, Function<TreeTraining, Forest> fit) {}

  private static List<TreeStack> stacks(
      TreeInputs inputs, NumberMutants.Examples examples, long seed, Progress progress) {
    int classes = examples.classes();
    int labels = examples.byMember().get(0).size();
    List<TreeTraining> folds =
        Parallel.map(
            IntStream.range(0, FOLDS).boxed().toList(),
            fold ->
                TreeTraining.without(fold, inputs, classes, examples.byMember().get(fold), seed));
    int outputs = classes == 2 ? 1 : classes;
    int rounds = Math.max(20, Math.min(MOST_ROUNDS, DEEP_TREES / outputs));
    int trees =
        Math.max(
            4, Math.min(FOREST_TREES / outputs, Math.min(100, Math.max(8, FOREST_ROWS / labels))));
    Map<String, Object> forest =
        Map.ofEntries(
            entry("max_depth", 14),
            entry("subsample", 0.632),
            entry("min_child_weight", Math.max(2, labels / 3_000)),
            entry("max_cat_to_onehot", 4),
            entry("colsample_bynode", Math.min(1, 1.2 / Math.sqrt(folds.get(0).kept().length))));
    List<Sort> sorts =
        List.of(
            new Sort("boosted", 0, training -> training.boost(DEEP, rounds)),
            new Sort("shallow", 0, training -> training.boost(SHALLOW, rounds / 2)),
            new Sort("forest", FOREST_FLOOR, training -> training.bag(forest, trees)));
    AtomicInteger done = new AtomicInteger();
    List<Forest> forests =
        Parallel.map(
            IntStream.range(0, sorts.size() * FOLDS).boxed().toList(),
            job -> {
              Forest fitted = sorts.get(job / FOLDS).fit().apply(folds.get(job % FOLDS));
              progress.advance(
                  "Training mutants", done.incrementAndGet(), (long) sorts.size() * FOLDS);
              return fitted;
            });
    return IntStream.range(0, sorts.size())
        .mapToObj(
            sort ->
                new TreeStack(
                    sorts.get(sort).name(),
                    forests.subList(sort * FOLDS, (sort + 1) * FOLDS),
                    sorts.get(sort).floor()))
        .toList();
  }
}
