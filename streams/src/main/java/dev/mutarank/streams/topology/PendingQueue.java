package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Signature;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.engine.rank.Reasons;
import dev.mutarank.engine.slices.internal.Slice;
import dev.mutarank.engine.slices.internal.SliceCatalog;
import dev.mutarank.engine.slices.internal.SliceRow;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.Lease;
import dev.mutarank.schemas.avro.ScoredRecord;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.queue.Detail;
import dev.mutarank.streams.ranker.ActiveRanker;
import dev.mutarank.streams.topology.PendingIndex.PendingInput;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * One partition's part of the queue: scores stored features, holds their leases, and keeps the
 * priority topic current.
 */
final class PendingQueue {

  static final String TOO_LARGE = "{\"note\":\"too large to show\"}";

  private static final Lease NO_LEASE = new Lease("", 0L);

  private final Partition partition;
  private final String bundle;
  private final Reasons reasons;
  private final ActiveRanker ranker;
  private final PartitionStores stores;

  /** Derived from the features store, and built again whenever the partition is opened. */
  private final PendingIndex index = new PendingIndex();

  /** A copy of the leases store, which every score would otherwise have to ask. */
  private final Map<String, Lease> leases = new HashMap<>();

  /**
   * The inputs that an earlier release scored, without a vector. They keep their scores until they
   * have one.
   */
  private final Set<String> withoutVector = new ObjectOpenHashSet<>();

  private final GraphRefresh refresh;

  /**
   * False while the last verdict came from a worker of that release, so that running an input again
   * would not help.
   */
  private boolean workersGiveVectors = true;

  private boolean rescoring;

  PendingQueue(Partition partition) {
    this.partition = partition;
    bundle = partition.bundle().id();
    reasons = partition.bundle().reasons();
    ranker = partition.topology().ranker();
    stores = partition.stores();
    refresh = new GraphRefresh(partition, index);
    stores.leases().forEach(leases::put);
    stores.features().forEach((id, stored) -> restore(stored));
  }

  /** What the active ranker says of features that this bundle gave. */
  Appraisal appraise(Features features) {
    return appraise(features, ranker.current());
  }

  /** Adds an input that may have been scored long ago. */
  void add(StoredInput stored) {
    keep(stored);
    publish(stored, ranker.current());
    refresh.onScored(stored.getScored().getFeatures().getId());
  }

  /** Adds an input that has just been scored. */
  void add(StoredInput stored, Appraisal appraisal) {
    keep(stored);
    publish(stored, appraisal);
    refresh.onScored(appraisal.line().id());
  }

  private void keep(StoredInput stored) {
    String id = stored.getScored().getFeatures().getId();
    stores.features().put(id, stored);
    if (isCurrent(stored.getScored())) {
      workersGiveVectors = stored.getVector() != null;
    }
    if (stored.getVector() == null) {
      withoutVector.add(id);
    } else {
      withoutVector.remove(id);
    }
  }

  /** Whether the input must run once more, to get a vector. */
  boolean awaitsVector(String id) {
    return workersGiveVectors && withoutVector.contains(id);
  }

  /** Whether the input is in the queue with an answer of this bundle and model version. */
  boolean holds(String id, String modelVersion) {
    return index
        .find(id)
        .flatMap(any -> stores.features().find(id))
        .filter(stored -> stored.getScored().getModelVersion().equals(modelVersion))
        .isPresent();
  }

  /** The labeler who claimed the input last, even if that lease has run out; empty if none has. */
  String holder(String id) {
    return leases.getOrDefault(id, NO_LEASE).getLabeler();
  }

  long leasedUntil(String id) {
    return leases.getOrDefault(id, NO_LEASE).getUntil();
  }

  /**
   * What the active ranker says of a pending or retired input; empty if another bundle scored it.
   */
  Optional<Ranked> lineOf(StoredInput stored) {
    return Optional.of(stored)
        .filter(any -> isCurrent(stored.getScored()))
        .map(any -> reasons.line(featuresOf(stored), ranker.current().scorer()));
  }

  boolean holdsRevision(String id, long revision) {
    return index.find(id).filter(found -> found.revision() == revision).isPresent();
  }

  /** Takes the input out of the queue, and keeps its features for a late label. */
  void remove(String id) {
    retire(id);
    partition.outbox().send(Topic.PRIORITY, id, null);
  }

  /** As {@link #remove}, but readers go on seeing it in its place until it is added or removed. */
  void retire(String id) {
    stores.features().find(id).ifPresent(record -> stores.retired().put(id, record));
    index.remove(id);
    withoutVector.remove(id);
    refresh.onLeft(id);
    if (leases.remove(id) != null) {
      stores.leases().remove(id);
    }
    stores.features().remove(id);
  }

  /** Grants, renews or ends a lease, unless another labeler's is running, and answers the claim. */
  void claim(ClaimRecord claim) {
    String id = claim.getId();
    Lease held = leases.getOrDefault(id, NO_LEASE);
    Optional<StoredInput> pending = stores.features().find(id);
    Grant.Result result;
    if (pending.isEmpty()) {
      result = Grant.Result.NOT_PENDING;
    } else if (held.getUntil() > partition.now()
        && !(claim.getRenew() && held.getLabeler().equals(claim.getLabeler()))) {
      result = Grant.Result.TAKEN;
    } else {
      result = claim.getLeaseSeconds() == 0 ? Grant.Result.RELEASED : Grant.Result.GRANTED;
      held =
          result == Grant.Result.RELEASED
              ? NO_LEASE
              : new Lease(claim.getLabeler(), partition.now() + 1000L * claim.getLeaseSeconds());
      leases.put(id, held);
      stores.leases().put(id, held);
      publish(pending.get(), ranker.current());
    }
    Grant grant =
        new Grant(
            Grant.FORMAT, id, claim.getLabeler(), claim.getRequest(), result, held.getUntil());
    Headers headers =
        result == Grant.Result.GRANTED
            ? detail(pending.orElseThrow().getScored())
            : new RecordHeaders();
    partition.outbox().send(Topic.GRANTS, id, grant.encode(), headers);
  }

  /** The input that must leave now that {@code newest} has come, if the queue is full. */
  Optional<String> nextToEvict(String newest) {
    return index.nextToEvict(partition.limits().pendingPerPartition(), newest);
  }

  /** Hands some of the inputs whose graph has changed to {@code rescore}. */
  void refreshSome(Predicate<String> rescore, boolean backlog) {
    refresh.step(rescore, backlog);
  }

  /**
   * Scores a few inputs again if the ranker or the list of slices has changed, so that new inputs
   * never wait long.
   */
  void rescoreSome() {
    ActiveRanker.Loaded active = ranker.current();
    String identity =
        active.identity()
            + (partition.limits().collapse() ? "" : "/uncollapsed")
            + "/"
            + Arrays.deepHashCode(partition.bundle().costs().matrix())
            + ranker.slices().stream()
                .map(Slice::number)
                .sorted()
                .map(number -> "/" + number)
                .collect(Collectors.joining());
    boolean needsVectors = active.scorer().readsVectors();
    rescoring =
        new Rescoring(stores.features(), stores.cursors())
            .step(
                identity,
                stored -> {
                  if (!needsVectors || stored.getVector() != null) {
                    publish(stored, active);
                  }
                });
  }

  /** Whether {@link #rescoreSome} or {@link #refreshSome} has more to do. */
  boolean isWalking() {
    return rescoring || refresh.isWalking();
  }

  /** JSON can be longer than the record that it was read from, and must not outgrow the grant. */
  private Headers detail(ScoredRecord scored) {
    String data = partition.input(scored.getFeatures().getId()).getData();
    String shown = partition.limits().sizes().fits(data) ? data : TOO_LARGE;

    return new Detail(shown, scored.getFeatures()).toHeaders();
  }

  /** An earlier bundle's features cannot be scored; the input's new score will carry its lease. */
  private boolean isCurrent(ScoredRecord scored) {
    return scored.getFeatures().getBundle().equals(bundle);
  }

  private void restore(StoredInput stored) {
    if (isCurrent(stored.getScored())) {
      Ranked line = appraise(featuresOf(stored)).line();
      place(stored.getScored(), line);
      if (stored.getVector() == null) {
        withoutVector.add(line.id());
      }
    }
  }

  private void publish(StoredInput stored, ActiveRanker.Loaded active) {
    if (isCurrent(stored.getScored())) {
      publish(stored, appraise(featuresOf(stored), active));
    }
  }

  private void publish(StoredInput stored, Appraisal appraisal) {
    ScoredRecord scored = stored.getScored();
    Ranked line = appraisal.line();
    place(scored, line);

    Lease lease = leases.getOrDefault(line.id(), NO_LEASE);
    long signature = signature(scored);
    Priority priority =
        new Priority(
            Priority.FORMAT,
            line.id(),
            line.score(),
            line.predicted(),
            line.reason(),
            bundle,
            appraisal.ranker().version(),
            scored.getFeatures().getAdmittedAt(),
            lease.getLabeler(),
            lease.getUntil(),
            scored.getModelVersion(),
            signature == Signature.NONE ? "" : HexFormat.of().toHexDigits(signature),
            scored.getAudit(),
            line.expectedCost(),
            /* duplicates= */ 0,
            line.unfamiliar(),
            line.suggested(),
            stored.getVector() == null ? List.of() : slicesOf(appraisal.features(), line));
    partition.outbox().send(Topic.PRIORITY, line.id(), priority.encode());
  }

  private List<Integer> slicesOf(Features features, Ranked line) {
    List<Slice> slices = ranker.slices();
    if (slices.isEmpty()) {
      return List.of();
    }

    return SliceCatalog.numbersOf(
        new SliceRow(
            line.id(), features.vector(), line.predicted(), line.suggested(), line.score()),
        slices);
  }

  private static Features featuresOf(StoredInput stored) {
    return LiveRecords.toFeatures(stored.getScored().getFeatures(), stored.getVector());
  }

  private Appraisal appraise(Features features, ActiveRanker.Loaded active) {
    return new Appraisal(features, active, reasons.line(features, active.scorer()));
  }

  private void place(ScoredRecord scored, Ranked line) {

    float worth = scored.getAudit() ? Float.POSITIVE_INFINITY : line.worth();
    long revision = scored.getFeatures().getRevision();
    index.put(
        new PendingInput(line.id(), worth, signature(scored), scored.getGraphOffset(), revision));
  }

  private long signature(ScoredRecord scored) {
    return partition.limits().collapse() ? scored.getSignature() : Signature.NONE;
  }
}
