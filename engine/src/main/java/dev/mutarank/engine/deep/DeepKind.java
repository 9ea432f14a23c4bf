package dev.mutarank.engine.deep;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.novelty.Landmarks;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.runtime.Scores;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Images, texts or sequences as inputs. An input's data is a JSON object with one field for its
 * content.
 *
 * @param <T> the medium's input
 */
public final class DeepKind<T> implements Kind<Item<T>> {
  private final Medium<T> medium;
  private final DeepParts parts;
  private final Compute compute;
  private final Known known;
  private final Map<Group, DeepRecipe.Runner<T>> runners = new LinkedHashMap<>();
  private final Layout layout;

  /** What only {@code prepare} knows. Its readings spare the reference a second pass. */
  private record Known(
      Map<String, Medium.Reading> readings, List<Input> unlabeled, List<String> ids) {}

  public DeepKind(Medium<T> medium, DeepParts parts, Compute compute) {
    this(medium, parts, new Known(Map.of(), List.of(), List.of()), compute);
  }

  private DeepKind(Medium<T> medium, DeepParts parts, Known known, Compute compute) {
    this.medium = medium;
    this.parts = parts;
    this.known = known;
    this.compute = compute;
    float[] unknown = Prediction.ofClass(0, parts.settings().classes().size()).logProbabilities();
    runners.put(
        new Group("model", Group.Role.MODEL, "", 1),
        items ->
            medium.hasModel()
                ? Item.readings(medium, items).stream()
                    .map(reading -> logs(reading.outputs()))
                    .toList()
                : Collections.nCopies(items.size(), unknown));
    medium
        .detector(parts.learned())
        .ifPresent(
            detector ->
                runners.put(Group.STRANGENESS, items -> detector.apply(Item.inputs(items))));
    if (medium.hasModel()) {
      addInputMutants();
    }
    runners.putAll(DeepRecipe.named(parts.settings().recipe()).load(medium, parts, compute));
    boolean pooled =
        runners.keySet().stream().anyMatch(group -> group.role() == Group.Role.CROSS_FITTED);
    Landmarks.from(parts.learned())
        .ifPresent(
            landmarks ->
                runners.putAll(
                    Placing.groups(medium, landmarks, parts.settings(), pooled, compute)));
    if (!medium.measures().isEmpty()) {
      runners.put(
          Group.measures(medium.name(), medium.measures()),
          items -> Item.readings(medium, items).stream().map(Medium.Reading::measures).toList());
    }
    layout = new Layout(parts.settings().classes(), List.copyOf(runners.keySet()));
  }

  /** Trains the mutants that the study's recipe asks for. */
  public static <T> Trained train(Study<T> study, long seed, Compute compute, Progress progress) {
    Map<String, Tensor> learned = new TreeMap<>();
    String method =
        DeepRecipe.named(study.settings().recipe()).train(study, learned, seed, compute, progress);
    study.medium().trainDetector(study.lessons(), learned, seed, progress);
    Known known =
        new Known(
            study.examples().stream()
                .collect(Collectors.toMap(Study.Example::id, Study.Example::reading)),
            study.unlabeled(),
            study.hasIds()
                ? study.examples().stream().map(Study.Example::id).sorted().toList()
                : List.of());
    return new Trained(
        new DeepKind<>(study.medium(), new DeepParts(study.settings(), learned), known, compute),
        study.reference(),
        study.settings().recipe(),
        method,
        seed);
  }

  @Override
  public String name() {
    return medium.name();
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public boolean hasModel() {
    return medium.hasModel();
  }

  @Override
  public String device() {
    return compute.deviceName();
  }

  @Override
  public int batchSize() {
    return medium.batchSize();
  }

  @Override
  public Item<T> decode(Input input) {
    T decoded = medium.decode(parts.settings().naming().content(input));
    return new Item<>(decoded, medium.signature(decoded), known.readings().get(input.id()));
  }

  @Override
  public List<Outcome> run(Group group, List<Item<T>> items) {
    return run(group, items, Decision.TOP);
  }

  @Override
  public List<Outcome> run(Group group, List<Item<T>> items, Decision decision) {
    boolean unanswered = group.role() == Group.Role.MODEL && !hasModel();
    return requireNonNull(runners.get(group)).run(items).stream()
        .map(
            scores ->
                unanswered ? Outcome.of(group, scores) : Outcome.decided(group, scores, decision))
        .toList();
  }

  @Override
  public long signature(Item<T> item) {
    return item.signature();
  }

  @Override
  public List<float[]> embed(List<Item<T>> items) {
    Iterator<Medium.Reading> readings = Item.readings(medium, items).iterator();
    return items.stream()
        .map(item -> Vectors.folded(medium.traits(item.input(), readings.next()), Placing.WIDEST))
        .toList();
  }

  @Override
  public View view(Input input, List<Integer> classes) {
    Map<Integer, String> names = new LinkedHashMap<>();
    classes.forEach(c -> names.put(c, layout.classes().get(c)));
    return medium.view(decode(input).input(), names);
  }

  @Override
  public List<Input> unlabeled() {
    return known.unlabeled();
  }

  /** None, since another folder or array may use the same ids. */
  @Override
  public Set<String> labeledIds() {
    return Set.of();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    parts.write(archive);
    archive.addJson(DeepParts.IDS, known.ids());
    medium.save(archive);
  }

  private void addInputMutants() {
    medium.changes().stream()
        .collect(
            Collectors.groupingBy(Medium.Change::family, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (family, changes) ->
                runners.put(
                    new Group(family, Group.Role.MUTANTS, family, changes.size()),
                    items -> {
                      List<float[]> outputs =
                          medium.outputs(
                              items.stream()
                                  .flatMap(
                                      item ->
                                          changes.stream()
                                              .map(change -> change.apply().apply(item.input())))
                                  .toList());
                      return Batches.of(outputs.stream().map(this::logs).toList(), changes.size())
                          .stream()
                          .map(Vectors::joined)
                          .toList();
                    }));
  }

  private float[] logs(float[] outputs) {
    return Scores.logProbabilities(Scores.doubles(outputs), parts.settings().logits());
  }
}
