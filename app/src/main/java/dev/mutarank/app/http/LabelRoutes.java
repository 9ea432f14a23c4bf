package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.schemas.avro.internal.Action;
import dev.mutarank.schemas.avro.internal.DeskReply;
import dev.mutarank.schemas.avro.internal.RevisedWrite;
import dev.mutarank.schemas.avro.internal.Ruling;
import dev.mutarank.schemas.avro.internal.StepRecord;
import dev.mutarank.schemas.internal.WriteTerms;
import dev.mutarank.streams.internal.SentLabels;
import dev.mutarank.streams.queue.Desk;
import dev.mutarank.streams.review.internal.LabelHistory;
import dev.mutarank.streams.review.internal.Step;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/**
 * The route that takes labels, skips and undos. One that names a revision waits for the ruling of
 * the input's owner, and any other only for the brokers.
 */
record LabelRoutes(Desk desk, Task task) {
  void addTo(Routes routes) {
    routes.post("/labels", this::write);
  }

  private void write(Context context) throws IOException, InterruptedException {
    byte[] body = Access.signedBody(context, "author");
    WriteTerms terms = Envelopes.terms(body);
    Optional<String> undone = Envelopes.undo(null, body);
    LabelRecord label =
        undone.isPresent()
            ? new LabelRecord(undone.get(), "", false, Envelopes.authorOfUndo(body), 0L)
            : SentLabels.read(null, body, task);
    if (terms.revision().isPresent() && !Access.mayRead(context)) {
      throw new Refusal(
          HttpStatus.FORBIDDEN, "\"revision\" needs the token of a labeler or a lead");
    }
    if (terms.revision().isPresent()) {
      StepRecord step =
          new StepRecord(action(label, terms, context), label.getLabel(), label.getAuthor(), 0L);
      answer(
          context,
          label.getId(),
          desk.write(
              label.getId(),
              new RevisedWrite(step, terms.revision().getAsInt(), Access.mayLead(context))));
      return;
    }
    if (undone.isPresent()) {
      desk.undo(label.getId(), label.getAuthor());
    } else {
      desk.label(label);
    }
    context.status(HttpStatus.ACCEPTED).json(Map.of("id", label.getId()));
  }

  /** A second opinion that is skipped or undone is one without a class. */
  private static Action action(LabelRecord label, WriteTerms terms, Context context) {
    if (terms.settle() && (terms.second() || label.getLabel().isEmpty())) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST, "\"settle\" goes with a label, and not with \"second\"");
    } else if (terms.settle() && !Access.mayLead(context)) {
      throw new Refusal(HttpStatus.FORBIDDEN, "settling needs the token of a lead");
    } else if (terms.settle()) {
      return Action.SETTLEMENT;
    } else if (terms.second()) {
      return Action.OPINION;
    }
    return label.getSkipped()
        ? Action.SKIP
        : label.getLabel().isEmpty() ? Action.UNDO : Action.LABEL;
  }

  private void answer(Context context, String id, DeskReply reply) {
    LabelHistory history = LabelHistory.of(id, reply.getHistory());
    LabelRow row = LabelRow.of(history, task);
    String last = history.last().map(Step::inWords).orElse("it has no history");
    if (reply.getRuling() == Ruling.DONE) {
      context
          .status(HttpStatus.ACCEPTED)
          .json(Map.of("id", id, "revision", row.revision(), "labeling", row));
      return;
    }
    String error =
        switch (reply.getRuling()) {
          case STALE -> "it has changed meanwhile: " + last;
          case SETTLED -> "only a lead can change it, since " + last;
          case DONE, REFUSED -> reply.getRefusal();
        };
    context
        .status(reply.getRuling() == Ruling.SETTLED ? HttpStatus.FORBIDDEN : HttpStatus.CONFLICT)
        .json(
            Map.of(
                "error",
                error,
                "stale",
                reply.getRuling() == Ruling.STALE,
                "id",
                id,
                "revision",
                row.revision(),
                "labeling",
                row));
  }
}
