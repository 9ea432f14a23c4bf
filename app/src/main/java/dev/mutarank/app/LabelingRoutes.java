package dev.mutarank.app;

import static java.util.Objects.requireNonNull;

import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.schemas.Envelopes;
import dev.mutarank.schemas.Grant;
import dev.mutarank.schemas.avro.LabelRecord;
import dev.mutarank.streams.kafka.KafkaUnavailableException;
import dev.mutarank.streams.queue.Desk;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The routes that labelers write through. They have no authentication, so they answer on loopback
 * only.
 */
record LabelingRoutes(Desk desk, String host) {
  private static final Pattern LOOPBACK =
      Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?|::1");

  void addTo(JavalinConfig config) {
    config.routes.get(
        "/openapi.json",
        context ->
            context
                .contentType("application/json")
                .result(requireNonNull(LabelingRoutes.class.getResourceAsStream("openapi.json"))));
    config.routes.post(
        "/claims",
        guarded(
            context ->
                context.json(
                    Map.of("items", desk.claimNext(Envelopes.claimOrder(context.bodyAsBytes()))))));
    config.routes.post(
        "/leases",
        guarded(
            context -> {
              Grant grant = desk.claim(Envelopes.claim(null, context.bodyAsBytes()));
              context
                  .status(
                      grant.result() == Grant.Result.GRANTED
                              || grant.result() == Grant.Result.RELEASED
                          ? HttpStatus.OK
                          : HttpStatus.CONFLICT)
                  .json(grant);
            }));
    config.routes.post(
        "/labels",
        guarded(
            context -> {
              LabelRecord label = Envelopes.label(null, context.bodyAsBytes());
              desk.label(label);
              context.status(HttpStatus.ACCEPTED).json(Map.of("id", label.getId()));
            }));
  }

  /**
   * A web page on another site cannot send JSON's content type here, nor a loopback Host header by
   * its own name.
   */
  private Handler guarded(Handler handler) {
    return context -> {
      try {
        if (!LOOPBACK.matcher(host).matches()
            || !LOOPBACK.matcher(String.valueOf(context.header("Host"))).matches()) {
          refuse(
              context,
              HttpStatus.FORBIDDEN,
              "writes are served on loopback only; use the topics from other hosts");
        } else if (!String.valueOf(context.contentType()).startsWith("application/json")) {
          refuse(
              context,
              HttpStatus.UNSUPPORTED_MEDIA_TYPE,
              "send the header Content-Type: application/json");
        } else {
          handler.handle(context);
        }
      } catch (BadRecordException e) {
        refuse(context, HttpStatus.BAD_REQUEST, String.valueOf(e.getMessage()));
      } catch (KafkaUnavailableException e) {
        refuse(context, HttpStatus.SERVICE_UNAVAILABLE, String.valueOf(e.getMessage()));
      }
    };
  }

  static void refuse(Context context, HttpStatus status, String message) {
    context.status(status).json(Map.of("error", message));
  }
}
