package dev.mutarank.engine.wholegraph.internal;

import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.gnn.internal.PooledNetwork;
import dev.mutarank.engine.table.internal.NumberMutants;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that a bundle of whole graphs stores.
 *
 * @param model none where predictions are logged
 * @param mutants none if there were too few labels
 */
record WholeGraphParts(
    Settings settings,
    HeldGraphs graphs,
    Optional<PooledNetwork> model,
    Optional<ModelMutants> mutants) {
  private static final String SETTINGS = "whole-graph/settings.json";
  private static final String MODEL = "whole-graph/model";
  private static final String MUTANTS = "whole-graph/mutants.json";
  private static final String NETWORKS = "whole-graph/networks";

  /** {@code labels} has each labeled graph's class by name. */
  record Settings(
      long seed,
      List<String> classes,
      List<String> featureNames,
      Map<String, String> labels,
      GraphRows rows) {}

  /** The mutants that learned from the labels. */
  record ModelMutants(NumberMutants onRows, SimilarGraphs.Votes similar, NetworkMutants networks) {}

  /** All of those but the networks' weights. */
  private record StoredMutants(NumberMutants onRows, SimilarGraphs.Votes similar, float[] scales) {}

  static WholeGraphParts read(ArchiveReader archive) {
    return new WholeGraphParts(
        readSettings(archive),
        HeldGraphs.read(archive),
        PooledNetwork.read(archive, MODEL),
        PooledNetwork.read(archive, NETWORKS)
            .map(
                stack -> {
                  StoredMutants stored = archive.readJson(MUTANTS, StoredMutants.class);
                  return new ModelMutants(
                      stored.onRows, stored.similar, new NetworkMutants(stored.scales, stack));
                }));
  }

  static Settings readSettings(ArchiveReader archive) {
    return archive.readJson(SETTINGS, Settings.class);
  }

  void write(ArchiveWriter archive) throws IOException {
    archive.addJson(SETTINGS, settings);
    graphs.write(archive);
    if (model.isPresent()) {
      model.get().write(archive, MODEL);
    }
    if (mutants.isPresent()) {
      ModelMutants own = mutants.get();
      archive.addJson(MUTANTS, new StoredMutants(own.onRows, own.similar, own.networks.scales()));
      own.networks.stack().write(archive, NETWORKS);
    }
  }
}
