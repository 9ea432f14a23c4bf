package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.avro.ClaimRecord;
import dev.mutarank.schemas.avro.Lease;
import dev.mutarank.schemas.avro.internal.DeskReply;
import dev.mutarank.schemas.avro.internal.Ruling;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.queue.Desk;
import dev.mutarank.streams.review.internal.LabelHistory;
import dev.mutarank.streams.review.internal.LabelLine;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The routes that hand out inputs under a lease. A token's name overrides any that a body gives.
 */
record ClaimRoutes(Pipeline pipeline, Desk desk, double secondShare, Task task) {
  /** How many more second opinions are tried than were ordered, since others may win some. */
  private static final int SPARE_OFFERS = 4;

  /** Who holds an input as far as this instance has heard, which may be a moment behind. */
  private record Holding(
      String id, String labeler, long until, boolean pending, LabelRow labeling) {}

  void addTo(Routes routes) {
    routes.post(
        "/claims", context -> context.json(Map.of("items", desk.claimNext(order(context)))));
    routes.post("/leases", this::lease);
    routes.get("/leases", context -> context.json(holding(Queries.id(context))));
    routes.post("/second-opinions/claims", this::claimOpinions);
    routes.post("/second-opinions/leases", this::leaseOpinion);
  }

  private void lease(Context context) throws IOException, InterruptedException {
    Grant grant = desk.claim(claim(context));
    boolean done =
        grant.result() == Grant.Result.GRANTED || grant.result() == Grant.Result.RELEASED;
    context.status(done ? HttpStatus.OK : HttpStatus.CONFLICT).json(grant);
  }

  private Holding holding(String id) {
    LabelHistory history =
        pipeline.histories().find(id).map(LabelLine::history).orElse(LabelHistory.empty(id));
    Lease hold = history.hold();
    return pipeline
        .queue()
        .find(id)
        .map(
            place ->
                new Holding(
                    id, place.claimedBy(), place.claimedUntil(), true, LabelRow.of(history, task)))
        .orElse(
            new Holding(id, hold.getLabeler(), hold.getUntil(), false, LabelRow.of(history, task)));
  }

  private void claimOpinions(Context context) throws IOException, InterruptedException {
    Envelopes.ClaimOrder order = order(context);
    List<Map<String, Object>> held = new ArrayList<>();
    for (String id :
        pipeline
            .histories()
            .offeredTo(
                order.labeler(),
                secondShare,
                order.count() + SPARE_OFFERS,
                System.currentTimeMillis())) {
      if (held.size() < order.count()) {
        DeskReply reply =
            desk.holdForOpinion(
                new ClaimRecord(id, order.labeler(), order.leaseSeconds(), false, ""));
        if (reply.getRuling() == Ruling.DONE) {
          held.add(held(id, reply));
        }
      }
    }
    context.json(Map.of("items", held));
  }

  private void leaseOpinion(Context context) throws IOException, InterruptedException {
    ClaimRecord claim = claim(context);
    DeskReply reply = desk.holdForOpinion(claim);
    if (reply.getRuling() != Ruling.DONE) {
      throw new Refusal(HttpStatus.CONFLICT, reply.getRefusal());
    }
    context.json(held(claim.getId(), reply));
  }

  private static Map<String, Object> held(String id, DeskReply reply) {
    return Map.of(
        "id",
        id,
        "revision",
        reply.getHistory().getRevision(),
        "until",
        reply.getHistory().getHold().getUntil());
  }

  private static Envelopes.ClaimOrder order(Context context) throws IOException {
    return Envelopes.claimOrder(Access.signedBody(context, "labeler"));
  }

  private static ClaimRecord claim(Context context) throws IOException {
    return Envelopes.claim(null, Access.signedBody(context, "labeler"));
  }
}
