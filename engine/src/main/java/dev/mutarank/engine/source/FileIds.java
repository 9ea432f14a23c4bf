package dev.mutarank.engine.source;

/** How a file's place in its folder becomes its id. */
public enum FileIds {
  /** cats/17.png */
  PATH,
  /** cats/17 */
  PATH_STEM,
  /** 17.png */
  NAME,
  /** 17 */
  STEM;

  String of(String path) {
    String kept = this == NAME || this == STEM ? path.substring(path.lastIndexOf('/') + 1) : path;
    return this == PATH || this == NAME
        ? kept
        : kept.replaceFirst("(?<=[^/])\\.[^./]+(\\.gz)?$", "");
  }
}
