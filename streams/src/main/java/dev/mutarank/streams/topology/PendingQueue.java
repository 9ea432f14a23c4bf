package dev.mutarank.streams.topology;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Reasons;
import dev.mutarank.engine.rank.Scorer;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.Lease;
import dev.mutarank.schemas.avro.RescoreCursor;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.queue.ScoreBoard;
import dev.mutarank.streams.ranker.ActiveRanker;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One partition's part of the queue: scores stored features, holds their leases, and keeps the
 * priority topic current.
 */
final class PendingQueue {
  private static final String CURSOR = "rescore";
  private static final Lease NO_LEASE = new Lease("", 0L);
  private static final int SLICE = 5_000;

  private final String bundle;
  private final Reasons reasons;
  private final ActiveRanker ranker;
  private final Ledger ledger;
  private final Outbox outbox;

  /** Derived from the features store, and built again whenever the partition is opened. */
  private final ScoreBoard<Score> scores = new ScoreBoard<>(Score::id, Score::value);

  /** A copy of the leases store, which every score would otherwise have to ask. */
  private final Map<String, Lease> leases = new HashMap<>();

  private record Score(String id, float value) {}

  PendingQueue(Bundle bundle, ActiveRanker ranker, Ledger ledger, Outbox outbox) {
    this.bundle = bundle.id();
    this.reasons = new Reasons(bundle.featurizer().layout());
    this.ranker = ranker;
    this.ledger = ledger;
    this.outbox = outbox;
    ledger.leases().forEach(leases::put);
    Scorer scorer = ranker.current().scorer();
    ledger
        .features()
        .forEach(
            (id, record) -> {
              if (record.getBundle().equals(bundle.id())) {
                scores.put(new Score(id, (float) scorer.score(Wire.toFeatures(record))));
              }
            });
  }

  void add(FeatureRecord record) {
    ledger.features().put(record.getId(), record);
    publish(Wire.toFeatures(record), record.getAdmittedAt(), ranker.current());
  }

  /** Takes the input out of the queue, and keeps its features for a late label. */
  void remove(String id) {
    ledger.features().find(id).ifPresent(record -> ledger.retired().put(id, record));
    scores.remove(id);
    if (leases.remove(id) != null) {
      ledger.leases().remove(id);
    }
    ledger.features().remove(id);
    outbox.send(Topic.PRIORITY, id, null);
  }

  /** Grants, renews or ends a lease, unless another labeler's is running, and answers the claim. */
  void claim(ClaimRecord claim) {
    String id = claim.getId();
    Lease held = leases.getOrDefault(id, NO_LEASE);
    Optional<FeatureRecord> pending = ledger.features().find(id);
    Grant.Result result;
    if (pending.isEmpty()) {
      result = Grant.Result.NOT_PENDING;
    } else if (held.getUntil() > outbox.now()
        && !(claim.getRenew() && held.getLabeler().equals(claim.getLabeler()))) {
      result = Grant.Result.TAKEN;
    } else {
      result = claim.getLeaseSeconds() == 0 ? Grant.Result.RELEASED : Grant.Result.GRANTED;
      held =
          result == Grant.Result.RELEASED
              ? NO_LEASE
              : new Lease(claim.getLabeler(), outbox.now() + 1000L * claim.getLeaseSeconds());
      leases.put(id, held);
      ledger.leases().put(id, held);
      // An earlier bundle's features cannot be scored; its new score will carry the lease.
      if (scores.contains(id)) {
        publish(Wire.toFeatures(pending.get()), pending.get().getAdmittedAt(), ranker.current());
      }
    }
    outbox.send(
        Topic.GRANTS,
        id,
        new Grant(Grant.FORMAT, id, claim.getLabeler(), claim.getRequest(), result, held.getUntil())
            .encode());
  }

  int size() {
    return scores.size();
  }

  String lowest() {
    return scores.last().id();
  }

  /** Scores one slice again if the ranker has changed, so that new inputs never wait long. */
  void rescoreSome() {
    ActiveRanker.Loaded active = ranker.current();
    RescoreCursor cursor =
        ledger
            .cursors()
            .find(CURSOR)
            .filter(stored -> stored.getRanker().equals(active.identity()))
            .orElseGet(() -> new RescoreCursor(active.identity(), ""));
    if (cursor.getNext() != null) {
      cursor.setNext(
          ledger
              .features()
              .scan(
                  cursor.getNext(),
                  SLICE,
                  (id, record) -> {
                    if (scores.contains(id)) {
                      publish(Wire.toFeatures(record), record.getAdmittedAt(), active);
                    }
                  }));
      ledger.cursors().put(CURSOR, cursor);
    }
  }

  private void publish(Features features, long admittedAt, ActiveRanker.Loaded active) {
    Ranked line = reasons.line(features, (float) active.scorer().score(features));
    scores.put(new Score(line.id(), line.score()));
    Lease lease = leases.getOrDefault(line.id(), NO_LEASE);
    Priority priority =
        new Priority(
            Priority.FORMAT,
            line.id(),
            line.score(),
            line.predicted(),
            line.reason(),
            bundle,
            active.version(),
            admittedAt,
            lease.getLabeler(),
            lease.getUntil());
    outbox.send(Topic.PRIORITY, line.id(), priority.encode());
  }
}
