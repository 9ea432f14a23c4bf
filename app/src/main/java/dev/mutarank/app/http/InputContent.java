package dev.mutarank.app.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.mutarank.engine.graph.internal.Drawing;
import dev.mutarank.engine.kind.View;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an input is, as a person sees it.
 *
 * @param display the team's chosen columns, as name and value
 * @param fields a row's cells, or a node's features that are not zero
 * @param degree how many neighbours a node has, of which some are listed; -1 for any other input
 * @param view an image, a text or a sequence, as the model sees it
 * @param drawing a whole graph, or an edge among its neighbours
 * @param picture a data URL of the picture as it was sent or named, or empty
 */
record InputContent(
    List<List<String>> display,
    List<List<String>> fields,
    List<Neighbour> neighbours,
    List<List<Integer>> links,
    int degree,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable View view,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Drawing drawing,
    String picture) {
  private static final int LONGEST_PREVIEW = 240;
  private static final int LARGEST_THUMBNAIL = 400_000;

  /** A neighbouring node. Its label and its title may be empty. */
  record Neighbour(String id, String label, String title) {}

  /** Enough to know an input by in a list. Either part may be empty. */
  record Preview(String text, String picture) {}

  Preview preview() {
    String text =
        !display.isEmpty()
            ? display.stream().map(cell -> cell.get(1)).collect(Collectors.joining(" · "))
            : view != null
                ? view.text()
                : drawing != null
                    ? drawing.summary()
                    : degree >= 0 ? "" : lines(fields).collect(Collectors.joining(" · "));
    String small = figure().isEmpty() && picture.length() <= LARGEST_THUMBNAIL ? picture : figure();
    return new Preview(
        text.length() > LONGEST_PREVIEW
            ? text.substring(
                    0, text.offsetByCodePoints(0, text.codePointCount(0, LONGEST_PREVIEW) - 1))
                + "…"
            : text,
        small);
  }

  /** As lines of text. */
  String text() {
    return Stream.of(
            lines(display.stream().filter(cell -> !fields.contains(cell)).toList()),
            lines(fields),
            neighbours.stream()
                .map(
                    other ->
                        "linked to "
                            + other.id
                            + (other.label.isEmpty() ? "" : " (" + other.label + ")")),
            Stream.ofNullable(drawing).map(Drawing::summary),
            Stream.ofNullable(view).map(View::text).filter(text -> !text.isEmpty()))
        .flatMap(lines -> lines)
        .collect(Collectors.joining("\n"));
  }

  /** What the model sees of it as a data URL, or empty. */
  String figure() {
    return view == null || view.figures().isEmpty()
        ? ""
        : "data:image/png;base64," + view.figures().get(0).png();
  }

  private static Stream<String> lines(List<List<String>> cells) {
    return cells.stream().map(cell -> cell.get(0) + ": " + cell.get(1));
  }
}
