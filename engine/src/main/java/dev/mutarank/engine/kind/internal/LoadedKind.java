package dev.mutarank.engine.kind.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Prediction;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A kind as a decoder and a flat list of probes, which a subclass adds in its constructor. Their
 * order fixes shards, kill bits and the places of features, so it must be the same each time that a
 * bundle is loaded. The model comes first. Not thread-safe.
 *
 * @param <T> a decoded input
 */
public abstract class LoadedKind<T> implements Kind<T> {
  protected static final Group MODEL = new Group("model", Group.Role.MODEL, "", 1);

  private final String name;
  private final Map<Group, Probe<T>> probes = new LinkedHashMap<>();
  private Layout layout;

  protected LoadedKind(String name, List<String> classes) {
    this.name = name;
    layout = new Layout(classes, List.of());
  }

  /** Decodes an input, or throws a {@link BadInputException} if this kind can never score it. */
  public abstract T read(ParsedInput input);

  /**
   * Whether the model and its copies vote by that decision. If not, the model's outcome holds no
   * vote, and the top class counts.
   */
  protected boolean votesBy(Decision decision) {
    return true;
  }

  protected final void add(Probe<T> probe) {
    probes.put(probe.group(), probe);
    layout = new Layout(layout.classes(), List.copyOf(probes.keySet()));
  }

  protected final void add(Group group, Function<List<T>, List<float[]>> run) {
    add(Probe.of(group, run));
  }

  /** Stands in for the model where predictions are logged: every class is as likely as the next. */
  protected final List<float[]> unanswered(List<T> batch) {
    return Collections.nCopies(
        batch.size(), Prediction.ofClass(0, layout.classes().size()).logProbabilities());
  }

  public final List<Probe<T>> probes() {
    return List.copyOf(probes.values());
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Layout layout() {
    return layout;
  }

  @Override
  public T decode(Input input) {
    return read(new ParsedInput(input));
  }

  @Override
  public final List<Outcome> run(Group group, List<T> inputs) {
    return run(group, inputs, Decision.TOP);
  }

  @Override
  public final List<Outcome> run(Group group, List<T> inputs, Decision decision) {
    return BatchScorer.vote(this, requireNonNull(probes.get(group)), inputs, decision);
  }

  @Override
  public List<Input> unlabeled() {
    return List.of();
  }

  /** None, since another file may use the same ids for other inputs. */
  @Override
  public Set<String> labeledIds() {
    return Set.of();
  }
}
