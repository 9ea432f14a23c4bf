package dev.mutarank.streams;

import java.time.Duration;

/**
 * How a pipeline measures its model.
 *
 * @param share audit items per label; 0 draws none
 * @param assumedLabelShare labels per input, until the first label comes
 * @param window the span of one report
 */
public record AuditSettings(double share, double assumedLabelShare, Duration window) {
  public static final AuditSettings DEFAULTS = new AuditSettings(0.1, 0.01, Duration.ofDays(1));
}
