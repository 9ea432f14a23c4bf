package dev.mutarank.app.http;

import dev.mutarank.schemas.Envelopes;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * Decides who may call a route. With tokens, every route that holds data needs one. Without, those
 * routes answer on loopback only, and only to a loopback Host header, which a page on another site
 * cannot send by its own name.
 */
record Access(Tokens tokens, String host) {
  static final int LARGEST_BODY = Envelopes.LARGEST_RECORD;

  private static final Pattern LOOPBACK =
      Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?|::1");
  private static final Pattern OPEN =
      Pattern.compile("/|/page/[a-z.]+|/health|/ready|/metrics|/openapi\\.json");

  private static final String HOLDER = "holder";
  private static final String PATH = "path";
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  boolean isLoopback() {
    return LOOPBACK.matcher(host).matches();
  }

  static String routeOf(String path) {
    return path.replaceFirst("(?<=.)/+$", "");
  }

  /** Runs before every route. {@code path} is without a model's name. */
  void check(Context context, String path) {
    context.attribute(PATH, path);
    boolean writes = context.req().getMethod().equals("POST");
    if (!writes && OPEN.matcher(path).matches()) {
      return;
    }
    if (!tokens.isEmpty()) {
      authenticate(context, path, writes);
    } else if (isLoopback() ? !namesLoopback(context) : !path.equals("/queue")) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "off loopback this route needs a token; start 'mutarank run' with --tokens");
    }
    if (writes) {
      checkWrite(context, path);
    }
  }

  /** Whether the caller of an open route could also read the labels. */
  boolean wouldLetRead(Context context) {
    return tokens.isEmpty()
        ? isLoopback() && namesLoopback(context)
        : tokens
            .holderOf(bearer(context))
            .filter(holder -> holder.role().mayCall("/labels", false))
            .isPresent();
  }

  /** The name on the request's token, if tokens are in use. */
  static Optional<String> nameOf(Context context) {
    return Optional.ofNullable(context.<Tokens.Holder>attribute(HOLDER)).map(Tokens.Holder::name);
  }

  /** Without tokens, everyone may. */
  static boolean mayLead(Context context) {
    Tokens.Holder holder = context.attribute(HOLDER);
    return holder == null || holder.role() == Tokens.Role.LEAD;
  }

  /** A feed may only send, and a ruling would tell it the history. */
  static boolean mayRead(Context context) {
    Tokens.Holder holder = context.attribute(HOLDER);
    return holder == null
        || holder.role().mayCall(Objects.requireNonNull(context.attribute(PATH)), false);
  }

  /** The body, with the token's name in that field. */
  static byte[] signedBody(Context context, String field) throws IOException {
    byte[] body = body(context);
    return nameOf(context).map(name -> Envelopes.with(body, field, name)).orElse(body);
  }

  /** Reads no more than the limit, whatever length was announced. */
  static byte[] body(Context context) throws IOException {
    byte[] body = context.req().getInputStream().readNBytes(LARGEST_BODY + 1);
    if (body.length > LARGEST_BODY) {
      throw new Refusal(
          HttpStatus.CONTENT_TOO_LARGE, "the body is larger than " + LARGEST_BODY + " bytes");
    }
    return body;
  }

  private static boolean namesLoopback(Context context) {
    return LOOPBACK.matcher(String.valueOf(context.header("Host"))).matches();
  }

  private static String bearer(Context context) {
    return Objects.requireNonNullElse(context.header("Authorization"), "")
        .replaceFirst("(?i)^Bearer +", "");
  }

  /** KServe's logger can set no header, so its token is in its URL. */
  private void authenticate(Context context, String path, boolean writes) {
    String inUrl = path.equals("/kserve") ? context.queryParam("token") : null;
    Tokens.Holder holder = tokens.holderOf(inUrl != null ? inUrl : bearer(context)).orElse(null);
    if (holder == null) {
      context.header("WWW-Authenticate", "Bearer");
      throw new Refusal(
          HttpStatus.UNAUTHORIZED,
          "send the header Authorization: Bearer TOKEN, with a token from --tokens");
    }
    if (!holder.role().mayCall(path, writes)) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "this route needs the token of a "
              + (Tokens.Role.LABELER.mayCall(path, writes) ? "labeler" : "feed"));
    }
    if (inUrl != null && holder.role() == Tokens.Role.FEED && WARNED.compareAndSet(false, true)) {
      LoggerFactory.getLogger(Access.class)
          .warn(
              "KServe logs its logger's URL, whose token can also send labels; give it a token with the role logger");
    }
    context.attribute(HOLDER, holder);
  }

  /** A page on another site can send neither JSON's content type nor the logger's headers. */
  private static void checkWrite(Context context, String path) {
    if (!Set.of("same-origin", "none")
        .contains(Objects.requireNonNullElse(context.header("Sec-Fetch-Site"), "none"))) {
      throw new Refusal(HttpStatus.FORBIDDEN, "another site may not write here");
    }
    if (!path.equals("/kserve")
        && !String.valueOf(context.contentType()).startsWith("application/json")) {
      throw new Refusal(
          HttpStatus.UNSUPPORTED_MEDIA_TYPE, "send the header Content-Type: application/json");
    }
  }
}
