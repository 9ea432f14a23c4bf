package dev.mutarank.app.http;

import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.queue.Desk;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** The routes that labelers work through. A token's name overrides any that a body gives. */
record LabelingRoutes(Desk desk, Items items) {
  void addTo(JavalinConfig config) {
    config.routes.post(
        "/claims",
        context ->
            context.json(
                Map.of("items", desk.claimNext(Envelopes.claimOrder(signed(context, "labeler"))))));
    config.routes.post(
        "/leases",
        context -> {
          Grant grant = desk.claim(Envelopes.claim(null, signed(context, "labeler")));
          context
              .status(
                  grant.result() == Grant.Result.GRANTED || grant.result() == Grant.Result.RELEASED
                      ? HttpStatus.OK
                      : HttpStatus.CONFLICT)
              .json(grant);
        });
    config.routes.post("/labels", this::label);
    config.routes.get(
        "/items",
        context ->
            context.json(
                items
                    .describe(String.valueOf(context.queryParam("id")))
                    .orElseThrow(
                        () ->
                            new Refusal(
                                HttpStatus.NOT_FOUND,
                                "claim the input on this instance first, as in POST /claims; then ask for /items?id=ID"))));
  }

  private void label(Context context) throws IOException {
    byte[] body = signed(context, "author");
    Optional<String> undone = Envelopes.undo(null, body);
    String id;
    if (undone.isPresent()) {
      id = undone.get();
      desk.undo(id);
    } else {
      LabelRecord label = Envelopes.label(null, body);
      id = label.getId();
      desk.label(label);
    }
    context.status(HttpStatus.ACCEPTED).json(Map.of("id", id));
  }

  private static byte[] signed(Context context, String field) throws IOException {
    byte[] body = Access.body(context);
    return Access.nameOf(context).map(name -> Envelopes.with(body, field, name)).orElse(body);
  }
}
