package dev.mutarank.app.http;

import io.javalin.config.JavalinConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.EagerContentHandler;
import org.eclipse.jetty.server.handler.QoSHandler;
import org.eclipse.jetty.util.Callback;

/**
 * Keeps slow callers from taking the server's threads, so that health and metrics always answer.
 */
final class Throttle {
  /** Well below the server's 250 threads. Further requests wait without one. */
  private static final int MOST_AT_WORK = 100;

  /** Each named model has a share, so that one whose requests hang leaves room for the others. */
  private static final int LEAST_SHARE = 8;

  private static final Duration BODY_TIME = Duration.ofMinutes(1);

  private Throttle() {}

  /** A body is read before its request gets a thread, and is given up if it only trickles. */
  static void addTo(JavalinConfig config, List<String> models) {
    config.jetty.modifyServer(
        server -> {
          server.insertHandler(limit(MOST_AT_WORK, ""));
          for (String model : models) {
            QoSHandler share =
                limit(Math.max(LEAST_SHARE, MOST_AT_WORK / models.size()), "/" + model);
            share.includePath("/" + model + "/*");
            server.insertHandler(share);
          }
          server.insertHandler(
              new EagerContentHandler(
                  new EagerContentHandler.RetainedContentLoaderFactory(
                      2L * Access.LARGEST_BODY, -1, true)));
          server.insertHandler(new BodyDeadline());
        });
  }

  private static QoSHandler limit(int most, String root) {
    QoSHandler work = new QoSHandler();
    work.setMaxRequestCount(most);
    work.excludePath(root + "/health", root + "/ready", root + "/metrics", root + "/models");
    return work;
  }

  private static final class BodyDeadline extends Handler.Wrapper {
    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
      Request timed =
          new Request.Wrapper(request) {
            @Override
            public Content.Chunk read() {
              return System.nanoTime() - getHeadersNanoTime() > BODY_TIME.toNanos()
                  ? Content.Chunk.from(new TimeoutException("the body came too slowly"))
                  : super.read();
            }
          };
      return super.handle(timed, response, callback);
    }
  }
}
