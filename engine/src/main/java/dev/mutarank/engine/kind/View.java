package dev.mutarank.engine.kind;

import java.util.List;

/**
 * An input as a person sees it.
 *
 * @param text empty unless it is one
 */
public record View(String text, List<Figure> figures) {
  /** For a kind whose inputs are shown by their fields. */
  public static final View NONE = new View("", List.of());

  /** A picture, as a PNG file in base64. */
  public record Figure(String caption, String png) {}
}
