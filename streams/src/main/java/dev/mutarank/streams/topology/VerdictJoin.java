package dev.mutarank.streams.topology;

import dev.mutarank.schemas.avro.internal.MetadataRecord;
import dev.mutarank.schemas.avro.internal.PartialVerdict;
import dev.mutarank.streams.internal.Verdict;
import dev.mutarank.streams.internal.VerdictMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gathers each input's verdicts until every shard has answered. A shard counts once. */
record VerdictJoin(AvroStore<PartialVerdict> store) {
  /** Adds an awaited verdict. If it was the last, returns those of all shards and forgets them. */
  Optional<List<Verdict>> add(Verdict verdict, int shards) {
    String id = verdict.record().getId();
    int own = verdict.record().getShard();
    List<Verdict> all = new ArrayList<>();
    for (int shard = 0; shard < shards; shard++) {
      Optional<Verdict> part = shard == own ? Optional.of(verdict) : find(id, shard);
      if (part.isEmpty()) {
        Optional<MetadataRecord> metadata =
            verdict.metadata().map(it -> new MetadataRecord(it.signature(), it.graphOffset()));
        store.put(
            key(id, own),
            new PartialVerdict(
                verdict.record(), metadata.orElse(null), verdict.vector().orElse(null)));
        return Optional.empty();
      }
      all.add(part.get());
    }
    forget(id, shards);
    return Optional.of(all);
  }

  Optional<Verdict> find(String id, int shard) {
    return store.find(key(id, shard)).map(VerdictJoin::toVerdict);
  }

  void forget(String id, int shards) {
    // A lone shard is complete at once, and is never stored.
    for (int shard = 0; shards > 1 && shard < shards; shard++) {
      store.remove(key(id, shard));
    }
  }

  private static Verdict toVerdict(PartialVerdict stored) {
    return Verdict.decoded(
        stored.getVerdict(),
        Optional.ofNullable(stored.getMetadata())
            .map(it -> new VerdictMetadata(it.getSignature(), it.getGraphOffset())),
        Optional.ofNullable(stored.getVector()));
  }

  private static String key(String id, int shard) {
    return shard + "/" + id;
  }
}
