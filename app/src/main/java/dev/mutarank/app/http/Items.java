package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.ConsoleSettings;
import dev.mutarank.app.http.internal.Display;
import dev.mutarank.app.http.internal.PictureFolder;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.graph.internal.Drawing;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.source.Content;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.kafka.Deployment;
import dev.mutarank.streams.review.internal.LabelLine;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Describes an input's content for a person. It gives nothing that the model said. */
public final class Items implements AutoCloseable {
  /** The fields that a drawing stands for. */
  private static final Set<String> DRAWN = Set.of("nodes", "edges", "features", "source", "target");

  private final Bundle bundle;
  private final Pipeline pipeline;
  private final Deployment deployment;
  private final ConsoleSettings settings;
  private final Viewer viewer;
  private final Neighbourhoods neighbourhoods;

  public Items(Bundle bundle, Pipeline pipeline, Deployment deployment) {
    this(bundle, pipeline, deployment, ConsoleSettings.DEFAULTS);
  }

  /** With a team's own settings, whose type is internal. */
  public Items(Bundle bundle, Pipeline pipeline, Deployment deployment, ConsoleSettings settings) {
    this.bundle = bundle;
    this.pipeline = pipeline;
    this.deployment = deployment;
    this.settings = settings;
    viewer = new Viewer(bundle);
    neighbourhoods = new Neighbourhoods(bundle, deployment);
  }

  /**
   * An item for another tool to show.
   *
   * @param image its picture as a data URL, or empty
   */
  public record Shown(String text, String image) {}

  /** The item as lines of text. */
  public String text(String id) {
    return show(id).text();
  }

  /** Only the id, unless the input was lately claimed through this instance. */
  public Shown show(String id) {
    return pipeline
        .desk()
        .flatMap(desk -> desk.detail(id))
        .map(detail -> content(new Input(id, detail.data()), List.of()))
        .map(
            content ->
                new Shown(
                    id + "\n" + content.text(),
                    content.picture().isEmpty() ? content.figure() : content.picture()))
        .orElse(new Shown(id, ""));
  }

  /** Figures may show where the model finds the {@code explained} classes. */
  InputContent content(Input input, List<Integer> explained) {
    Display display = settings.display();
    List<List<String>> cells = Cells.of(input.data());
    List<List<String>> chosen = display.of(input.id(), cells);
    String picture = display.pictureOf(chosen).orElse("");
    Optional<Neighbourhoods.Node> node = neighbourhoods.of(input.id(), this::labelOf);
    if (node.isPresent()) {
      List<InputContent.Neighbour> neighbours =
          node.get().neighbours().stream()
              .map(id -> new InputContent.Neighbour(id, labelOf(id), display.titleOf(id)))
              .toList();
      return new InputContent(
          chosen,
          node.get().features(),
          neighbours,
          node.get().links(),
          node.get().degree(),
          null,
          null,
          picture);
    }
    Optional<Drawing> drawing = viewer.drawing(input, this::labelOf);
    if (drawing.isPresent()) {
      List<List<String>> rest =
          cells.stream().filter(cell -> !DRAWN.contains(cell.get(0))).toList();
      return new InputContent(chosen, rest, List.of(), List.of(), -1, null, drawing.get(), picture);
    }
    return viewer
        .of(input, explained)
        .map(
            view ->
                new InputContent(
                    chosen,
                    List.of(),
                    List.of(),
                    List.of(),
                    -1,
                    view,
                    null,
                    sentPicture(cells).orElse(picture)))
        .orElse(new InputContent(chosen, cells, List.of(), List.of(), -1, null, null, picture));
  }

  /** A node's preview needs no neighbours. */
  InputContent.Preview preview(Input input) {
    if (!neighbourhoods.exist()) {
      return content(input, List.of()).preview();
    }
    List<List<String>> chosen = settings.display().of(input.id(), Cells.of(input.data()));
    String picture = settings.display().pictureOf(chosen).orElse("");
    return new InputContent(chosen, List.of(), List.of(), List.of(), 0, null, null, picture)
        .preview();
  }

  /** Its live label, or else the bundle's; empty if it has neither. */
  String labelOf(String id) {
    return pipeline
        .histories()
        .find(id)
        .map(LabelLine::label)
        .filter(label -> !label.isEmpty())
        .orElseGet(() -> bundle.labels().getOrDefault(id, ""));
  }

  Bundle bundle() {
    return bundle;
  }

  Deployment deployment() {
    return deployment;
  }

  ConsoleSettings settings() {
    return settings;
  }

  private static Optional<String> sentPicture(List<List<String>> cells) {
    return cells.stream()
        .filter(cell -> cell.get(0).equals(Content.IMAGE.field()))
        .findFirst()
        .flatMap(cell -> PictureFolder.asUrl(cell.get(1).replaceFirst("^data:[^,]*,", "")));
  }

  @Override
  public void close() {
    try (viewer) {
      neighbourhoods.close();
    }
  }
}
