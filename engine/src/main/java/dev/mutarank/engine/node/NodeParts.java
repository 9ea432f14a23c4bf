package dev.mutarank.engine.node;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.gnn.Architecture;
import dev.mutarank.engine.gnn.Network;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.tensor.Safetensors;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Everything that a node bundle stores of its graph, model and mutants.
 *
 * @param stacks the model mutants' networks, in the order of {@link Settings#stacks}
 */
public record NodeParts(Graph graph, Settings settings, Network model, List<Network> stacks) {
  private static final String GRAPH = "node/graph.bin";
  private static final String SETTINGS = "node/settings.json";
  private static final String MODEL = "model";

  /**
   * Nodes are named by id, so that the same settings serve a changed graph.
   *
   * @param labels each reference node's class
   * @param endpoints the nodes that structure mutants join others to
   * @param voters the reference nodes that vote on nodes with similar features
   * @param kill the rule for model mutants, if it is not plain disagreement; then the first stack
   *     is the model's own runs
   * @param neighbourCap as in {@link MutantPlan}; bundles before format 3 have none
   */
  record Settings(
      long seed,
      List<String> classes,
      Map<String, Integer> labels,
      int structureMutants,
      List<String> endpoints,
      List<Float> featureOffsets,
      List<StackName> stacks,
      FeatureScaling scaling,
      List<String> voters,
      List<StatisticalKill> kill,
      @JsonSetter(nulls = Nulls.AS_EMPTY) int neighbourCap) {}

  record StackName(String name, MutantPlan.Diet diet) {}

  private record NetworkShape(Architecture architecture, int members) {}

  public static NodeParts read(ArchiveReader archive) {
    Settings settings = archive.readJson(SETTINGS, Settings.class);
    List<Network> stacks =
        settings.stacks().stream()
            .map(stack -> readNetwork(archive, "mutants/" + stack.name()))
            .toList();
    return new NodeParts(
        archive.read(GRAPH, Graph::read), settings, readNetwork(archive, MODEL), stacks);
  }

  NodeParts withModel(Network other, int structureMutants) {
    Settings s = settings;
    return new NodeParts(
        graph,
        new Settings(
            s.seed,
            s.classes,
            s.labels,
            structureMutants,
            s.endpoints,
            s.featureOffsets,
            s.stacks,
            s.scaling,
            s.voters,
            s.kill,
            s.neighbourCap),
        other,
        stacks);
  }

  /** Each reference node's class, by name. */
  public static Map<String, String> readLabels(ArchiveReader archive) {
    Settings settings = archive.readJson(SETTINGS, Settings.class);
    return settings.labels().entrySet().stream()
        .collect(
            Collectors.toUnmodifiableMap(
                Map.Entry::getKey, label -> settings.classes().get(label.getValue())));
  }

  static Graph.Names readNames(ArchiveReader archive) {
    return archive.read(GRAPH, Graph::readNames);
  }

  StructureMutants structure() {
    return new StructureMutants(settings.structureMutants(), settings.endpoints(), settings.seed());
  }

  void write(ArchiveWriter archive) throws IOException {
    archive.add(GRAPH, graph::write);
    archive.addJson(SETTINGS, settings);
    writeNetwork(archive, MODEL, model);
    for (int i = 0; i < stacks.size(); i++) {
      writeNetwork(archive, "mutants/" + settings.stacks().get(i).name(), stacks.get(i));
    }
  }

  private static Network readNetwork(ArchiveReader archive, String name) {
    NetworkShape shape = archive.readJson("node/" + name + ".json", NetworkShape.class);
    return new Network(
        shape.architecture(),
        shape.members(),
        archive.read(
            "node/" + name + ".safetensors", in -> Safetensors.read(in.readAllBytes(), name)));
  }

  private static void writeNetwork(ArchiveWriter archive, String name, Network network)
      throws IOException {
    archive.addJson(
        "node/" + name + ".json", new NetworkShape(network.architecture(), network.members()));
    archive.add("node/" + name + ".safetensors", out -> Safetensors.write(network.weights(), out));
  }
}
