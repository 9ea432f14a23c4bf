package dev.mutarank.app.http;

import io.javalin.http.HttpStatus;

/** Ends a request with a status and a reason. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final HttpStatus status;

  Refusal(HttpStatus status, String message) {
    super(message);
    this.status = status;
  }
}
