package dev.mutarank.engine.deep;

import dev.mutarank.engine.Batches;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.View;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.kind.internal.Sight;
import dev.mutarank.engine.novelty.Landmarks;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Images, texts or sequences as inputs. An input's data is a JSON object with one field for its
 * content.
 *
 * @param <T> the medium's input
 */
public final class DeepKind<T> extends LoadedKind<Item<T>> {
  private final Medium<T> medium;
  private final DeepParts parts;
  private final Compute compute;
  private final Known known;

  /** What only {@code prepare} knows. With the readings, the model runs once on each label. */
  private record Known(
      Map<String, Medium.Reading> readings, List<Input> unlabeled, List<String> ids) {}

  public DeepKind(Medium<T> medium, DeepParts parts, Compute compute) {
    this(medium, parts, new Known(Map.of(), List.of(), List.of()), compute);
  }

  private DeepKind(Medium<T> medium, DeepParts parts, Known known, Compute compute) {
    super(medium.name(), parts.settings().classes());
    this.medium = medium;
    this.parts = parts;
    this.known = known;
    this.compute = compute;
    add(MODEL, medium.hasModel() ? this::runModel : this::unanswered);
    medium
        .detector(parts.learned())
        .ifPresent(detector -> add(Group.STRANGENESS, items -> detector.apply(Item.inputs(items))));
    if (medium.hasModel()) {
      addInputMutants();
    }
    addAll(DeepRecipe.named(parts.settings().recipe()).load(medium, parts, compute));
    Landmarks.from(parts.learned())
        .map(
            landmarks ->
                Placing.groups(medium, landmarks, parts.settings(), layout().isPooled(), compute))
        .ifPresent(this::addAll);
    if (!medium.measures().isEmpty()) {
      add(
          Group.measures(medium.name(), medium.measures()),
          items -> Item.readings(medium, items).stream().map(Medium.Reading::measures).toList());
    }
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
  public boolean hasModel() {
    return medium.hasModel();
  }

  @Override
  public Sight sight() {
    return medium.sight();
  }

  @Override
  public String device() {
    return compute.describe(compute.deviceName());
  }

  @Override
  public int batchSize() {
    return medium.batchSize();
  }

  @Override
  public Item<T> decode(Input input) {
    return super.decode(input);
  }

  @Override
  public Item<T> read(ParsedInput input) {
    T decoded = medium.decode(parts.settings().naming().content(input.fields()));
    return new Item<>(decoded, medium.signature(decoded), known.readings().get(input.id()));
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
    classes.forEach(c -> names.put(c, layout().classes().get(c)));
    return medium.view(decode(input).input(), names);
  }

  @Override
  public List<Input> unlabeled() {
    return known.unlabeled();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    parts.write(archive);
    archive.addJson(DeepParts.IDS, known.ids());
    medium.save(archive);
  }

  private List<float[]> runModel(List<Item<T>> items) {
    return Item.readings(medium, items).stream()
        .map(reading -> parts.settings().logProbabilities(reading.outputs()))
        .toList();
  }

  private void addAll(Map<Group, DeepRecipe.Runner<T>> runners) {
    runners.forEach((group, runner) -> add(group, runner::run));
  }

  private void addInputMutants() {
    medium.changes().stream()
        .collect(
            Collectors.groupingBy(Medium.Change::family, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (family, changes) ->
                add(
                    new Group(family, Group.Role.MUTANTS, family, changes.size()),
                    items -> runChanged(items, changes)));
  }

  /** Per item, the model's log-probabilities under each of the changes. */
  private List<float[]> runChanged(List<Item<T>> items, List<Medium.Change<T>> changes) {
    List<T> changed =
        items.stream()
            .flatMap(item -> changes.stream().map(one -> one.apply().apply(item.input())))
            .toList();
    List<float[]> logs =
        medium.outputs(changed).stream().map(parts.settings()::logProbabilities).toList();
    return Batches.of(logs, changes.size()).stream().map(Vectors::joined).toList();
  }
}
