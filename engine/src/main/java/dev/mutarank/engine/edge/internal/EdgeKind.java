package dev.mutarank.engine.edge.internal;

import dev.mutarank.engine.Parallel;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.Seeds;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.DealtLabel;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.node.internal.GraphRequest;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.internal.NumberMutants;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.FastMath;

/** Edges as inputs. An input names its two ends, or is one of the bundle's edges by its id. */
final class EdgeKind extends LoadedKind<EdgeKind.Decoded> {
  static final String NAME = "edge";

  private static final int MOST_TRAINED = 50_000;
  private static final int MOST_CELLS = 5_000_000;
  private static final int EMBEDDING_WIDTH = 64;

  private final EdgeParts parts;
  private final EdgeRows rows;

  /** An edge, with its row for each member. */
  record Decoded(EdgeRows.Edge edge, List<float[]> rows) {}

  EdgeKind(EdgeParts parts, Compute compute) {
    super(NAME, parts.labels().classes());
    this.parts = parts;
    rows = new EdgeRows(parts.graph(), parts.labels().dealt());
    add(MODEL, this::unanswered);
    parts.mutants().stream()
        .flatMap(
            mutants ->
                mutants
                    .<Decoded>probes(parts.labels().classes(), (one, k) -> one.rows.get(k), compute)
                    .stream())
        .forEach(this::add);
  }

  /** Every label goes into the shares. The mutants train on as many as fit. */
  static Trained train(
      EdgeGraph graph, GraphRequest.Labels labels, long seed, Compute compute, Progress progress) {
    List<DealtLabel> dealt = EdgeFolds.deal(graph, labels.numbered(), seed);
    EdgeRows rows = new EdgeRows(graph, dealt);
    int width = rows.row(rows.edge(graph.ends(0)), 0).length;
    List<DealtLabel> some =
        Seeds.sample(
            dealt, Math.min(MOST_TRAINED, MOST_CELLS / width), Seeds.stream(seed, "labels"));
    Optional<NumberMutants> mutants = Optional.empty();
    if (labels.areEnough(progress)) {
      List<List<TableRecipe.Example>> examples =
          Parallel.map(
              IntStream.range(0, NumberMutants.FOLDS).boxed().toList(),
              k -> rows.examples(some, k));
      mutants =
          Optional.of(
              NumberMutants.train(
                  new NumberMutants.Examples(examples, labels.classes().size()), seed, progress));
    }
    return new Trained(
        new EdgeKind(
            new EdgeParts(graph, new EdgeParts.Labels(labels.classes(), dealt), mutants), compute),
        some.stream()
            .map(one -> EdgeRows.inFold(one).of(Input.of(one.id()), labels.known().heldOut()))
            .toList(),
        Methods.DEFAULT,
        mutants.isPresent() ? Methods.DEFAULT : Methods.CONFIDENCE,
        seed);
  }

  @Override
  public Decoded read(ParsedInput input) {
    EdgeRows.Edge edge = rows.edge(EdgeInputs.ends(input, parts.graph()));
    return new Decoded(
        edge, IntStream.range(0, NumberMutants.FOLDS).mapToObj(k -> rows.row(edge, k)).toList());
  }

  @Override
  public boolean hasModel() {
    return false;
  }

  /** Counts are tamed, so that an edge is not unfamiliar just for touching a hub. */
  @Override
  public List<float[]> embed(List<Decoded> edges) {
    return edges.stream()
        .map(one -> one.edge.plain())
        .map(plain -> Tensor.vector(plain.length, i -> FastMath.asinh(plain[i])).data())
        .map(tamed -> Vectors.folded(tamed, EMBEDDING_WIDTH))
        .toList();
  }

  @Override
  public List<float[]> vectors(List<Decoded> edges) {
    return edges.stream().map(one -> one.rows.get(rows.blindMember(one.edge.ends()))).toList();
  }

  @Override
  public List<Input> unlabeled() {
    Set<String> labeled = labeledIds();
    return IntStream.range(0, parts.graph().size())
        .mapToObj(parts.graph()::id)
        .filter(id -> !labeled.contains(id))
        .map(Input::of)
        .toList();
  }

  @Override
  public Set<String> labeledIds() {
    return parts.labels().byId().keySet();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    parts.write(archive);
  }
}
