package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Surroundings;
import dev.mutarank.engine.node.NodeKind;
import dev.mutarank.engine.node.NodeParts;
import dev.mutarank.engine.node.NodeSelection;
import dev.mutarank.engine.node.NodeSurroundings;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Featurizer;
import dev.mutarank.engine.rank.Labeled;
import dev.mutarank.engine.rank.Ranker;
import dev.mutarank.engine.tensor.Compute;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A prepared model: its mutants, the feature layout and a first ranker. Thread-safe. */
public final class Bundle implements AutoCloseable {
  private final ArchiveReader archive;
  private final String id;
  private final BundleDescription description;
  private final Featurizer featurizer;
  private final Set<String> labeledIds;
  private @Nullable List<Labeled> reference;

  private Bundle(ArchiveReader archive) {
    this.archive = archive;
    id = archive.id();
    description = archive.readJson(BundleDescription.PART, BundleDescription.class);
    featurizer = new Featurizer(description.layout(), description.pool());
    labeledIds = new HashSet<>(description.labeledIds());
    if (!description.kind().equals(NodeKind.NAME)) {
      throw new BadInputException(
          "the bundle is for inputs of the kind "
              + BadInputException.quote(description.kind())
              + "; upgrade mutarank");
    }
  }

  /** Opens the file and checks all of it. No native library is loaded. */
  public static Bundle open(Path file) {
    ArchiveReader archive = ArchiveReader.open(file);
    try {
      return new Bundle(archive);
    } catch (RuntimeException e) {
      archive.close();
      throw e;
    }
  }

  /** A name that changes whenever the contents do. */
  public String id() {
    return id;
  }

  public long seed() {
    return description.seed();
  }

  public Featurizer featurizer() {
    return featurizer;
  }

  /** Whether the input is one of the reference labels. */
  public boolean hasLabel(String inputId) {
    return labeledIds.contains(inputId);
  }

  /** The ranker that {@code prepare} fitted. */
  public Ranker ranker() {
    return description.ranker();
  }

  /** A ranker of any method, fitted on the bundle's reference rows. */
  public Ranker ranker(String method, Progress progress) {
    return method.equals(ranker().method())
        ? ranker()
        : Ranker.fit(method, featurizer, reference(), description.seed(), progress);
  }

  /** The reference rows, read on first use. */
  public synchronized List<Labeled> reference() {
    if (reference == null) {
      reference =
          Arrays.stream(archive.readJson(ReferenceRow.PART, ReferenceRow[].class))
              .map(ReferenceRow::toLabeled)
              .toList();
    }
    return reference;
  }

  /** The model and its mutants, on a device. */
  public Kind<?> kind(Compute compute) {
    return new NodeKind(NodeParts.read(archive), compute);
  }

  /** A new follower of what this bundle's inputs are scored against. It needs no device. */
  public Surroundings surroundings() {
    return new NodeSurroundings(archive);
  }

  /** Whether the bundle holds anything of the input: its label, or its node. */
  public boolean holds(String inputId) {
    return hasLabel(inputId) || surroundings().startedWith(inputId);
  }

  /** The graph that the bundle was prepared on, if it is for nodes. */
  public Optional<Graph> graph() {
    return Optional.of(NodeParts.read(archive).graph());
  }

  /** Runs the mutants on the selected inputs. */
  public List<Features> features(Selection selection, Compute compute, Progress progress) {
    NodeSelection nodes =
        NodeSelection.of(
            NodeParts.read(archive), selection.inputs(), selection.graph(), compute, progress);
    return features(
        nodes.kind(),
        nodes.inputs().stream().filter(input -> selection.wanted().test(input.id())).toList(),
        progress);
  }

  /** Runs this bundle's {@code kind} on the inputs. */
  public List<Features> features(Kind<?> kind, List<Input> inputs, Progress progress) {
    List<Features> features = new ArrayList<>();
    Judgement.forEach(
        kind,
        inputs,
        progress,
        (input, outcomes) -> features.add(featurizer.of(input.id(), outcomes)));
    return features;
  }

  @Override
  public void close() {
    archive.close();
  }
}
