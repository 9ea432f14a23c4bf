package dev.mutarank.streams.topology;

import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.rank.Ranked;
import dev.mutarank.schemas.AvroCodec;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.InputEntry;
import dev.mutarank.schemas.avro.InputState;
import dev.mutarank.schemas.avro.Lease;
import dev.mutarank.schemas.avro.internal.Action;
import dev.mutarank.schemas.avro.internal.DeskReply;
import dev.mutarank.schemas.avro.internal.DeskRequest;
import dev.mutarank.schemas.avro.internal.InputSight;
import dev.mutarank.schemas.avro.internal.RevisedWrite;
import dev.mutarank.schemas.avro.internal.Ruling;
import dev.mutarank.schemas.avro.internal.StoredInput;
import dev.mutarank.streams.kafka.Topic;
import dev.mutarank.streams.review.internal.DeskHeaders;
import dev.mutarank.streams.review.internal.LabelHistory;
import dev.mutarank.streams.review.internal.LabelState;
import dev.mutarank.streams.review.internal.Step;
import java.util.Optional;

/**
 * Answers what only an input's owner can: how it looks now, whether a write names the present
 * revision, and who may give a second opinion. Any api instance can therefore serve any labeler.
 */
record DeskRequests(Partition partition, PendingQueue queue, Decisions decisions) {
  private record Result(Ruling ruling, String refusal) {
    static final Result DONE = new Result(Ruling.DONE, "");

    static Result refused(String why) {
      return new Result(Ruling.REFUSED, why);
    }
  }

  /**
   * The answer is a grant that grants nothing, so that the topic's readers know its form. Returns
   * the step that the request added, if any.
   */
  Optional<Step> answer(DeskRequest request, InputEntry entry) {
    String id = request.getId();
    LabelHistory before = histories().of(id);
    Result result = Result.DONE;
    if (request.getBody() instanceof RevisedWrite write) {
      result = write(write, before, entry);
    } else if (request.getBody() instanceof ClaimRecord claim) {
      result = hold(claim, before);
    }
    LabelHistory after = histories().of(id);
    boolean pending = partition.stores().features().find(id).isPresent();
    DeskReply reply =
        new DeskReply(
            result.ruling,
            result.refusal,
            after.toRecord(),
            pending,
            request.getBody() == null
                ? partition.stores().scored(id).map(this::sight).orElse(null)
                : null);
    Grant grant =
        new Grant(
            Grant.FORMAT,
            id,
            "",
            request.getRequest(),
            pending ? Grant.Result.TAKEN : Grant.Result.NOT_PENDING,
            queue.leasedUntil(id));
    partition.outbox().send(Topic.GRANTS, id, grant.encode(), DeskHeaders.of(reply));
    return after.last().filter(any -> after.revision() != before.revision());
  }

  private Result write(RevisedWrite write, LabelHistory history, InputEntry entry) {
    Step sent = Step.of(write.getStep());
    Step step =
        new Step(
            sent.action(),
            partition.bundle().spellLabel(sent.label()),
            sent.author(),
            partition.now());
    if (history.hasWrite(step, write.getRevision())) {
      return Result.DONE;
    }
    if (write.getRevision() != history.revision()) {
      return new Result(Ruling.STALE, "");
    }
    if (history.state() == LabelState.SETTLED && !write.getLead()) {
      return new Result(Ruling.SETTLED, "");
    }
    if (history.state() == LabelState.CONFLICT
        && step.action() == Action.UNDO
        && !write.getLead()) {
      return Result.refused("it is in conflict, so only a lead can take its label back");
    }
    Optional<String> objection = objection(step, history, entry);
    if (objection.isEmpty()) {
      decisions.apply(step, history, entry);
    }
    return objection.map(Result::refused).orElse(Result.DONE);
  }

  private Optional<String> objection(Step step, LabelHistory history, InputEntry entry) {
    Optional<Step> label = history.label();
    if (entry.getState() == InputState.FORGOTTEN) {
      return Optional.of("it was erased");
    } else if (step.action() == Action.SKIP && label.isPresent()) {
      return Optional.of("it has a label; take that back first");
    } else if (step.action() == Action.SKIP && !Partition.isOpen(entry)) {
      return Optional.of("it is not in the queue");
    } else if (step.action() == Action.UNDO && !history.canBeUndone()) {
      return Optional.of("it has no label or skip to take back");
    } else if (step.action() == Action.OPINION
        && label.filter(first -> !first.author().equals(step.author())).isEmpty()) {
      return Optional.of("a second opinion needs another person's label");
    }
    return Optional.empty();
  }

  private Result hold(ClaimRecord claim, LabelHistory history) {
    Lease held = history.hold();
    if (!history.takesOpinionOf(claim.getLabeler())) {
      return Result.refused("it needs no second opinion from " + claim.getLabeler());
    }
    if (held.getUntil() > partition.now()
        && !(claim.getRenew() && held.getLabeler().equals(claim.getLabeler()))) {
      return Result.refused(held.getLabeler() + " has it now");
    }
    histories()
        .put(
            history.heldBy(
                claim.getLeaseSeconds() == 0
                    ? LabelHistory.NO_HOLD
                    : new Lease(
                        claim.getLabeler(), partition.now() + 1000L * claim.getLeaseSeconds())));
    return Result.DONE;
  }

  private InputSight sight(StoredInput stored) {
    String id = stored.getScored().getFeatures().getId();
    String data =
        partition
            .stores()
            .payloads()
            .find(id)
            .map(original -> Envelopes.input(original).getData())
            .orElse(Input.of(id).data());
    Optional<Ranked> line = queue.lineOf(stored);
    InputSight sight =
        new InputSight(
            "",
            stored.getScored().getFeatures(),
            stored.getVector(),
            stored.getScored().getAudit(),
            line.map(Ranked::score).orElse(0f),
            line.map(Ranked::reason).orElse(""));
    int room = partition.limits().sizes().input() - sizeBesideData(sight);
    sight.setData(Envelopes.fits(data, Math.max(0, room)) ? data : PendingQueue.TOO_LARGE);
    return sight;
  }

  private static int sizeBesideData(InputSight sight) {
    return AvroCodec.FEATURES.encode(sight.getFeatures()).length
        + (sight.getVector() == null ? 0 : sight.getVector().getValues().remaining());
  }

  private Histories histories() {
    return new Histories(partition);
  }
}
