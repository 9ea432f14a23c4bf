package dev.mutarank.app.internal.console;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes tokens and passwords out of a text: those of the environment, and what looks like one. */
record Secrets(List<String> known) {
  private static final String HIDDEN = "***";
  private static final int SHORTEST = 6;

  private static final Pattern MARKED =
      Pattern.compile(
          "(?i)(\\bBearer |\\bBasic )[\\w.~+/=-]{16,}"
              + "|((?:token|password|secret)=)(?:\"[^\"]*\"|[^\\s&'\"]+)"
              + "|(://)[^\\s/@]+(?=@)");

  static Secrets of(Map<String, String> environment) {
    return new Secrets(
        Stream.of("MUTARANK_MODEL_TOKEN", "LABEL_STUDIO_TOKEN", "SCHEMA_REGISTRY_AUTH")
            .map(name -> environment.getOrDefault(name, "").strip())
            .filter(secret -> secret.length() >= SHORTEST)
            .toList());
  }

  String hideIn(String text) {
    String hidden = text;
    for (String secret : known) {
      hidden = hidden.replace(secret, HIDDEN);
    }
    return MARKED.matcher(hidden).replaceAll("$1$2$3" + HIDDEN);
  }
}
