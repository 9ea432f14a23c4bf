package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.gnn.internal.PooledNetwork;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.internal.LoadedKind;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Whole graphs as inputs. {@link GraphJson} has the form of an input's data. */
final class WholeGraphKind extends LoadedKind<GraphRows.Coloured> {
  static final String NAME = "whole-graph";

  private static final int BATCH = 128;

  private final WholeGraphParts parts;
  private final GraphRows rows;
  private final Compute compute;

  WholeGraphKind(WholeGraphParts parts, Compute compute) {
    super(NAME, parts.settings().classes());
    this.parts = parts;
    this.compute = compute;
    rows = parts.settings().rows();
    add(
        MODEL,
        batch ->
            parts
                .model()
                .map(model -> model.run(graphs(batch), compute))
                .orElseGet(() -> unanswered(batch)));
    parts.model().ifPresent(this::addInputMutants);
    parts.mutants().ifPresent(this::addModelMutants);
  }

  private void addInputMutants(PooledNetwork model) {
    InputMutants mutants = new InputMutants(model, parts.settings().seed());
    add(InputMutants.STRUCTURE, batch -> mutants.structure(graphs(batch), compute));
    add(InputMutants.FEATURES, batch -> mutants.features(graphs(batch), compute));
  }

  private void addModelMutants(WholeGraphParts.ModelMutants mutants) {
    mutants
        .onRows()
        .<GraphRows.Coloured>probes(
            parts.settings().classes(), (graph, member) -> graph.row(), compute)
        .forEach(this::add);
    SimilarGraphs similar =
        new SimilarGraphs(
            mutants.similar().ids().stream()
                .map(parts.graphs()::graph)
                .map(this::fragments)
                .toList());
    add(
        SimilarGraphs.GROUP,
        batch ->
            batch.stream()
                .map(one -> similar.scores(fragments(one.graph()), mutants.similar()))
                .toList());
    add(NetworkMutants.GROUP, batch -> mutants.networks().run(graphs(batch), compute));
  }

  @Override
  public GraphRows.Coloured read(ParsedInput input) {
    return rows.colour(parts.graphs().decode(input));
  }

  @Override
  public boolean hasModel() {
    return parts.model().isPresent();
  }

  @Override
  public String device() {
    return hasModel() || parts.mutants().isPresent() ? compute.deviceName() : "cpu";
  }

  @Override
  public int batchSize() {
    return BATCH;
  }

  @Override
  public long signature(GraphRows.Coloured input) {
    return InputMutants.fingerprint(input.graph());
  }

  @Override
  public List<float[]> embed(List<GraphRows.Coloured> batch) {
    return batch.stream().map(rows::embed).toList();
  }

  @Override
  public List<float[]> vectors(List<GraphRows.Coloured> batch) {
    return batch.stream().map(rows::forLiveMutants).toList();
  }

  @Override
  public List<Input> unlabeled() {
    return parts.graphs().inputs().stream()
        .filter(input -> !labeledIds().contains(input.id()))
        .toList();
  }

  @Override
  public Set<String> labeledIds() {
    return parts.settings().labels().keySet();
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    parts.write(archive);
  }

  private Fragments fragments(SmallGraph graph) {
    return Fragments.of(graph, rows.palette());
  }

  private static List<SmallGraph> graphs(List<GraphRows.Coloured> batch) {
    return batch.stream().map(GraphRows.Coloured::graph).toList();
  }
}
