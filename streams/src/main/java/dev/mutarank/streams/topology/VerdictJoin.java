package dev.mutarank.streams.topology;

import dev.mutarank.schemas.avro.OutcomeRecord;
import dev.mutarank.schemas.avro.VerdictRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gathers each input's verdicts until every shard has answered. A shard counts once. */
final class VerdictJoin {
  private final AvroStore<VerdictRecord> verdicts;

  VerdictJoin(AvroStore<VerdictRecord> verdicts) {
    this.verdicts = verdicts;
  }

  /** Adds an awaited verdict. If it was the last, returns all outcomes and forgets them. */
  Optional<List<OutcomeRecord>> add(VerdictRecord verdict, int shards) {
    List<OutcomeRecord> outcomes = new ArrayList<>();
    for (int shard = 0; shard < shards; shard++) {
      Optional<VerdictRecord> part =
          shard == verdict.getShard()
              ? Optional.of(verdict)
              : verdicts.find(key(verdict.getId(), shard));
      if (part.isEmpty()) {
        verdicts.put(key(verdict.getId(), verdict.getShard()), verdict);
        return Optional.empty();
      }
      outcomes.addAll(part.get().getOutcomes());
    }
    forget(verdict.getId(), shards);
    return Optional.of(outcomes);
  }

  boolean has(String id, int shard) {
    return verdicts.find(key(id, shard)).isPresent();
  }

  void forget(String id, int shards) {
    // A lone shard is complete at once, and is never stored.
    for (int shard = 0; shards > 1 && shard < shards; shard++) {
      verdicts.remove(key(id, shard));
    }
  }

  private static String key(String id, int shard) {
    return shard + "/" + id;
  }
}
