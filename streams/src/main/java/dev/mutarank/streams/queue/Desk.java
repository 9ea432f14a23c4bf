package dev.mutarank.streams.queue;

import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.rank.Lane;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The labelers' client of the topology: it claims inputs and sends labels, from any instance. The
 * processor that owns an input decides each claim, and its answer is seen only once it is
 * committed. Any thread may call every method but {@link #step}.
 */
public final class Desk implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Desk.class);
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** By then the view shows what came of a claim. */
  private static final Duration VIEW_LAG = Duration.ofSeconds(2);

  /** Twice the audits' usual share, so that a backlog of them clears. */
  private static final int ITEMS_PER_AUDIT = 5;

  private final AtomicLong ordered = new AtomicLong();
  private final DetailCache details = new DetailCache();
  private final QueueView queue;
  private final TopicReader grants;
  private final TopicWriter writer;
  private final Map<String, CompletableFuture<Grant>> waiting = new ConcurrentHashMap<>();

  /**
   * When this desk last proposed each input, so that its own callers do not race for the same ones.
   */
  private final Map<String, Long> proposed = new ConcurrentHashMap<>();

  public Desk(Deployment deployment, QueueView queue) {
    this.queue = queue;
    grants = new TopicReader(deployment, Topic.GRANTS);
    grants.skipToEnd();
    writer = new TopicWriter(deployment);
  }

  /** Hands new answers to those who wait for them. */
  public void step() {
    grants.pollRecords(this::onGrant);
    proposed.values().removeIf(time -> System.currentTimeMillis() - time > VIEW_LAG.toMillis());
  }

  private void onGrant(ConsumerRecord<String, byte[]> record) {
    try {
      Grant grant = Grant.decode(Objects.requireNonNullElse(record.value(), new byte[0]));
      CompletableFuture<Grant> answer = waiting.get(grant.request());
      if (answer != null) {
        Detail.of(record.headers()).ifPresent(detail -> details.put(grant.id(), detail));
        answer.complete(grant);
      }
    } catch (BadRecordException e) {
      LOG.warn("Skipped a record of the grants topic: {}", e.getMessage());
    }
  }

  /** What there is to see of an input that was lately claimed here. */
  public Optional<Detail> detail(String id) {
    return details.find(id);
  }

  /**
   * Claims the best free inputs, and as every fifth the oldest free audit item. It returns fewer
   * than ordered if the queue runs out, or others keep winning.
   */
  public List<Priority> claimNext(Envelopes.ClaimOrder order) throws InterruptedException {
    List<Priority> held = new ArrayList<>();
    try {
      claimInto(held, order);
    } catch (KafkaUnavailableException e) {
      // Leases that are granted must reach their holder.
      if (held.isEmpty()) {
        throw e;
      }
    }
    return held;
  }

  private void claimInto(List<Priority> held, Envelopes.ClaimOrder order)
      throws InterruptedException {
    Lane lane = Lane.named(order.lane());
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Set<String> tried = new HashSet<>();
    long before = ordered.getAndAdd(order.count());
    long audits = (before + order.count()) / ITEMS_PER_AUDIT - before / ITEMS_PER_AUDIT;
    while (held.size() < order.count() && System.nanoTime() < deadline) {
      long now = System.currentTimeMillis();
      List<Priority> candidates =
          queue.free(
              lane,
              order.count() - held.size(),
              (int) Math.max(0, audits - held.stream().filter(Priority::audit).count()),
              now,
              id -> !tried.contains(id) && proposed.putIfAbsent(id, now) == null);
      if (candidates.isEmpty()) {
        break;
      }
      List<ClaimRecord> claims = new ArrayList<>();
      for (Priority item : candidates) {
        claims.add(new ClaimRecord(item.id(), order.labeler(), order.leaseSeconds(), false, ""));
      }
      Iterator<Grant> answers = ask(claims).iterator();
      for (Priority item : candidates) {
        tried.add(item.id());
        Grant grant = answers.next();
        if (grant.result() == Grant.Result.GRANTED) {
          held.add(item.claimed(grant.labeler(), grant.until()));
        }
      }
    }
  }

  /** Takes, renews or gives back the lease on one input. */
  public Grant claim(ClaimRecord claim) throws InterruptedException {
    Grant grant = ask(List.of(claim)).get(0);
    if (grant.result() == Grant.Result.RELEASED) {
      proposed.remove(claim.getId());
    }
    return grant;
  }

  /** Returns once the brokers have the label. */
  public void label(LabelRecord label) {
    store(Topic.LABELS, label.getId(), AvroCodec.LABEL.encode(label), new RecordHeaders());
  }

  /** Takes back an input's label or skip. */
  public void undo(String id) {
    store(Topic.LABELS, id, Json.bytes(Map.of("id", id, "undo", true)), new RecordHeaders());
  }

  /** Returns once the brokers have the record. */
  public void store(Topic topic, String key, byte[] value, Headers headers) {
    writer.store(topic, key, value, headers);
  }

  private List<Grant> ask(List<ClaimRecord> claims) throws InterruptedException {
    Map<String, CompletableFuture<Grant>> answers = new LinkedHashMap<>();
    try {
      synchronized (writer) {
        for (ClaimRecord claim : claims) {
          String request = UUID.randomUUID().toString();
          answers.put(request, waiting.computeIfAbsent(request, key -> new CompletableFuture<>()));
          Map<String, Object> fields =
              Map.of(
                  "id", claim.getId(),
                  "labeler", claim.getLabeler(),
                  "leaseSeconds", claim.getLeaseSeconds(),
                  "renew", claim.getRenew(),
                  "request", request);
          writer.write(Topic.CLAIMS, claim.getId(), Json.bytes(fields));
        }
        writer.flush();
      }
      CompletableFuture.allOf(answers.values().toArray(CompletableFuture<?>[]::new))
          .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      return answers.values().stream().map(CompletableFuture::join).toList();
    } catch (ExecutionException | TimeoutException e) {
      throw new KafkaUnavailableException(
          "the topology did not answer in "
              + PATIENCE.toSeconds()
              + " s; try again, and any lease that it grants late will run out",
          e);
    } finally {
      waiting.keySet().removeAll(answers.keySet());
    }
  }

  @Override
  public void close() {
    try (writer) {
      grants.close();
    }
  }
}
