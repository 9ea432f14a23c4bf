package dev.mutarank.streams.queue;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.internal.DeskReply;
import dev.mutarank.schemas.avro.internal.DeskRequest;
import dev.mutarank.schemas.avro.internal.RevisedWrite;
import dev.mutarank.streams.internal.QueuePart;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.kafka.TopicReader;
import dev.mutarank.streams.kafka.TopicWriter;
import dev.mutarank.streams.review.internal.DeskHeaders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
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
  private final Topic owners;
  private final Duration patience;
  private final Map<String, CompletableFuture<Answer>> waiting = new ConcurrentHashMap<>();

  /**
   * Until when this desk awaited an answer about each input, so that its own callers do not race
   * for the same ones.
   */
  private final Map<String, Long> proposed = new ConcurrentHashMap<>();

  private record Answer(Grant grant, Optional<DeskReply> reply) {}

  public Desk(Deployment deployment, QueueView queue) {
    this(deployment, queue, Topic.EVENTS);
  }

  /** Its own requests go to {@code owners}: the desk topic, or the events topic without that. */
  public Desk(Deployment deployment, QueueView queue, Topic owners) {
    this(
        queue,
        TopicReader.following(deployment, Topic.GRANTS),
        new TopicWriter(deployment),
        owners,
        PATIENCE);
    grants.skipToEnd();
  }

  Desk(QueueView queue, TopicReader grants, TopicWriter writer, Topic owners, Duration patience) {
    this.owners = owners;
    this.queue = queue;
    this.grants = grants;
    this.writer = writer;
    this.patience = patience;
  }

  /** Hands new answers to those who wait for them. */
  public void step() {
    grants.pollRecords(this::onGrant);
    proposed.values().removeIf(time -> System.currentTimeMillis() - time > VIEW_LAG.toMillis());
  }

  private void onGrant(ConsumerRecord<String, byte[]> record) {
    try {
      Grant grant = Grant.decode(Objects.requireNonNullElse(record.value(), new byte[0]));
      CompletableFuture<Answer> answer = waiting.get(grant.request());
      if (answer != null) {
        Detail.of(record.headers()).ifPresent(detail -> details.put(grant.id(), detail));
        answer.complete(new Answer(grant, DeskHeaders.replyIn(record.headers())));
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
    QueuePart part = QueuePart.named(order.lane());
    long deadline = System.nanoTime() + patience.toNanos();
    Set<String> tried = new HashSet<>();
    long before = ordered.getAndAdd(order.count());
    long audits = (before + order.count()) / ITEMS_PER_AUDIT - before / ITEMS_PER_AUDIT;
    while (held.size() < order.count() && System.nanoTime() < deadline) {
      long now = System.currentTimeMillis();
      List<Priority> candidates =
          queue.free(
              part,
              order.count() - held.size(),
              (int) Math.max(0, audits - held.stream().filter(Priority::audit).count()),
              now,
              id ->
                  !tried.contains(id)
                      && proposed.putIfAbsent(id, now + patience.toMillis()) == null);
      if (candidates.isEmpty()) {
        break;
      }
      List<ClaimRecord> claims = new ArrayList<>();
      for (Priority item : candidates) {
        claims.add(new ClaimRecord(item.id(), order.labeler(), order.leaseSeconds(), false, ""));
      }
      Map<String, Grant> answers = ask(claims);
      answers.keySet().forEach(id -> proposed.replace(id, System.currentTimeMillis()));
      for (Priority item : candidates) {
        tried.add(item.id());
        Grant grant = answers.get(item.id());
        if (grant != null && grant.result() == Grant.Result.GRANTED) {
          held.add(item.claimed(grant.labeler(), grant.until()));
        }
      }
      if (answers.size() < claims.size()) {
        withdraw(claims.stream().filter(claim -> !answers.containsKey(claim.getId())).toList());
        throw late("no item was leased");
      }
    }
  }

  /** Takes, renews or gives back the lease on one input. */
  public Grant claim(ClaimRecord claim) throws InterruptedException {
    Grant grant =
        ask(List.of(claim)).values().stream()
            .findAny()
            .orElseThrow(() -> late("the lease may still be granted"));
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
    undo(id, "");
  }

  /** The same under a name, which the input's history keeps. */
  public void undo(String id, String author) {
    store(
        Topic.LABELS,
        id,
        Json.bytes(Map.of("id", id, "undo", true, "author", author)),
        new RecordHeaders());
  }

  /** How the inputs look now, by id, whoever claimed them and wherever. The type is internal. */
  public Map<String, DeskReply> look(Collection<String> ids) throws InterruptedException {
    return request(ids, null, "nothing was changed");
  }

  /**
   * Has the input's owner apply a write, unless its revision has passed. The types are internal.
   */
  public DeskReply write(String id, RevisedWrite write) throws InterruptedException {
    return requireNonNull(request(List.of(id), write, "the write may still count").get(id));
  }

  /** Takes, renews or gives back the lease on a second opinion. The type is internal. */
  public DeskReply holdForOpinion(ClaimRecord claim) throws InterruptedException {
    return requireNonNull(
        request(List.of(claim.getId()), claim, "the lease may still be granted")
            .get(claim.getId()));
  }

  /** Returns once the brokers have the record. */
  public void store(Topic topic, String key, byte[] value, Headers headers) {
    writer.store(topic, key, value, headers);
  }

  /** The grants that came in time, by id. */
  private Map<String, Grant> ask(List<ClaimRecord> claims) throws InterruptedException {
    List<ClaimRecord> requests =
        claims.stream()
            .map(
                claim ->
                    ClaimRecord.newBuilder(claim).setRequest(UUID.randomUUID().toString()).build())
            .toList();
    return await(requests.stream().map(ClaimRecord::getRequest).toList(), () -> send(requests))
        .stream()
        .collect(Collectors.toMap(answer -> answer.grant.id(), Answer::grant));
  }

  /** These go straight to the owners, which saves them a commit. */
  private Map<String, DeskReply> request(
      Collection<String> ids, @Nullable Object body, String ifLate) throws InterruptedException {
    List<DeskRequest> requests =
        ids.stream()
            .distinct()
            .map(id -> new DeskRequest(id, UUID.randomUUID().toString(), body))
            .toList();
    List<Answer> answers =
        await(
            requests.stream().map(DeskRequest::getRequest).toList(),
            () -> {
              synchronized (writer) {
                requests.forEach(
                    one -> writer.write(owners, one.getId(), AvroCodec.DESK_REQUEST.encode(one)));
                writer.flush();
              }
            });
    if (answers.size() < requests.size()) {
      throw late(ifLate);
    }
    return answers.stream()
        .collect(
            Collectors.toMap(answer -> answer.grant.id(), answer -> answer.reply.orElseThrow()));
  }

  /** Sends the requests, and returns the answers that came in time. */
  private List<Answer> await(List<String> requests, Runnable send) throws InterruptedException {
    Map<String, CompletableFuture<Answer>> answers = new HashMap<>();
    requests.forEach(request -> answers.put(request, new CompletableFuture<>()));
    waiting.putAll(answers);
    try {
      send.run();
      CompletableFuture.allOf(answers.values().toArray(CompletableFuture<?>[]::new))
          .get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.info("Some of {} requests were not answered in time", requests.size());
    } finally {
      waiting.keySet().removeAll(answers.keySet());
    }
    return answers.values().stream()
        .filter(CompletableFuture::isDone)
        .map(CompletableFuture::join)
        .toList();
  }

  /**
   * A release follows each claim on its partition, so a lease that nobody waits for ends as soon as
   * it is granted.
   */
  private void withdraw(List<ClaimRecord> claims) {
    send(
        claims.stream()
            .map(claim -> new ClaimRecord(claim.getId(), claim.getLabeler(), 0, true, ""))
            .toList());
  }

  private void send(List<ClaimRecord> claims) {
    synchronized (writer) {
      for (ClaimRecord claim : claims) {
        writer.write(
            Topic.CLAIMS,
            claim.getId(),
            Json.bytes(
                Map.of(
                    "id",
                    claim.getId(),
                    "labeler",
                    claim.getLabeler(),
                    "leaseSeconds",
                    claim.getLeaseSeconds(),
                    "renew",
                    claim.getRenew(),
                    "request",
                    claim.getRequest())));
      }
      writer.flush();
    }
  }

  private KafkaUnavailableException late(String result) {
    return new KafkaUnavailableException(
        "the topology did not answer in %d s, and %s; try again"
            .formatted(patience.toSeconds(), result));
  }

  @Override
  public void close() {
    try (writer) {
      grants.close();
    }
  }
}
