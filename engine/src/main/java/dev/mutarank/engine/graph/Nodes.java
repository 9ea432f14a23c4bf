package dev.mutarank.engine.graph;

import dev.mutarank.engine.BadInputException;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.nio.file.Path;
import java.util.List;

/** A graph's nodes: their ids and features, numbered in file order. */
public final class Nodes {
  private final List<String> ids;
  private final List<String> featureNames;
  private final List<FeatureRow> features;
  private final Object2IntOpenHashMap<String> numbers;

  public Nodes(List<String> ids, List<String> featureNames, List<FeatureRow> features) {
    this.ids = List.copyOf(ids);
    this.featureNames = List.copyOf(featureNames);
    this.features = List.copyOf(features);
    numbers = new Object2IntOpenHashMap<>(ids.size());
    numbers.defaultReturnValue(-1);
    ids.forEach(id -> numbers.put(id, numbers.size()));
  }

  /** A copy of the map behind {@link #number(String)}. */
  Object2IntMap<String> copyOfNumbers() {
    return numbers.clone();
  }

  public int count() {
    return ids.size();
  }

  public List<String> ids() {
    return ids;
  }

  public List<String> featureNames() {
    return featureNames;
  }

  public List<FeatureRow> features() {
    return features;
  }

  /** The node's number, or -1 where there is no such node. */
  public int number(String id) {
    return numbers.getInt(id);
  }

  /** The number of a node that {@code file} names, and which must exist. */
  public int number(String id, Path file) {
    if (number(id) < 0) {
      throw new BadInputException(
          file
              + " names the unknown node "
              + BadInputException.quote(id)
              + "; add the node to the graph, or remove the row");
    }
    return number(id);
  }
}
