package dev.mutarank.engine.gnn.internal;

import ai.djl.ndarray.NDArray;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Safetensors;
import dev.mutarank.engine.tensor.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A stack of networks that each give one answer for a whole graph. */
public record PooledNetwork(Network network, Pooling pooling) {
  /** A pass takes graphs until it has this many nodes and edges. */
  private static final int PASS_SIZE = 30_000;

  private record Shape(Architecture architecture, int members, Pooling pooling) {}

  /** Reads what {@link #write} stored under that name, if it did. */
  public static Optional<PooledNetwork> read(ArchiveReader archive, String name) {
    if (!archive.has(name + ".json")) {
      return Optional.empty();
    }
    Shape shape = archive.readJson(name + ".json", Shape.class);
    Map<String, Tensor> weights =
        archive.read(name + ".safetensors", in -> Safetensors.read(in.readAllBytes(), name));
    return Optional.of(
        new PooledNetwork(new Network(shape.architecture, shape.members, weights), shape.pooling));
  }

  public void write(ArchiveWriter archive, String name) throws IOException {
    archive.addJson(name + ".json", new Shape(network.architecture(), network.members(), pooling));
    archive.add(name + ".safetensors", out -> Safetensors.write(network.weights(), out));
  }

  /** Each graph's log-probabilities, of shape [members, classes]. */
  public List<float[]> run(List<SmallGraph> graphs, Compute compute) {
    List<float[]> scores = new ArrayList<>();
    long size = 0;
    for (int i = 0; i < graphs.size(); i++) {
      size += graphs.get(i).size() + graphs.get(i).edges().count();
      if (size >= PASS_SIZE || i == graphs.size() - 1) {
        List<SmallGraph> pass = graphs.subList(scores.size(), i + 1);
        scores.addAll(compute.scoped(() -> runTogether(pass, compute)));
        size = 0;
      }
    }
    return scores;
  }

  private List<float[]> runTogether(List<SmallGraph> graphs, Compute compute) {
    Map<String, NDArray> weights = new HashMap<>();
    network.weights().forEach((name, tensor) -> weights.put(name, compute.upload(tensor)));
    return Tensor.of(
            network.architecture().pooledLogits(weights, graphs, pooling, compute).logSoftmax(2))
        .rows();
  }
}
