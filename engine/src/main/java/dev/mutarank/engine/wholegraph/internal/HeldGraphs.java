package dev.mutarank.engine.wholegraph.internal;

import static java.util.Objects.requireNonNull;

import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.graph.internal.SmallGraph;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.internal.ParsedInput;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The graphs that a bundle was prepared on. Thread-safe.
 *
 * @param data each one's fields as JSON, by id
 */
record HeldGraphs(GraphJson form, Map<String, String> data) {
  private static final String PART = "whole-graph/graphs.json";

  /** A list keeps the order of the user's file, which a stored map would lose. */
  private record Stored(GraphJson form, List<Input> graphs) {}

  static HeldGraphs of(GraphFolder.Content content, boolean undirected) {
    GraphJson form = new GraphJson(content.featureNames(), undirected);
    Map<String, String> data = new LinkedHashMap<>();
    content.graphs().forEach((id, graph) -> data.put(id, form.write(graph).toString()));
    return new HeldGraphs(form, data);
  }

  static HeldGraphs read(ArchiveReader archive) {
    Stored stored = archive.readJson(PART, Stored.class);
    Map<String, String> data = new LinkedHashMap<>();
    stored.graphs.forEach(graph -> data.put(graph.id(), graph.data()));
    return new HeldGraphs(stored.form, data);
  }

  void write(ArchiveWriter archive) throws IOException {
    archive.addJson(PART, new Stored(form, inputs()));
  }

  List<Input> inputs() {
    return data.entrySet().stream()
        .map(graph -> new Input(graph.getKey(), graph.getValue()))
        .toList();
  }

  SmallGraph graph(String id) {
    return form.read(Json.object(requireNonNull(data.get(id)), "the graph"));
  }

  /** An input that brings neither nodes nor edges may be one of these by its id. */
  SmallGraph decode(ParsedInput input) {
    return !GraphJson.isIn(input.fields()) && data.containsKey(input.id())
        ? graph(input.id())
        : form.read(input.fields());
  }
}
