package dev.mutarank.app.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.mutarank.app.http.internal.ConsoleSettings;
import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.engine.suspects.internal.SuspectLabels;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.review.internal.Confusion;
import dev.mutarank.streams.review.internal.HistoryView;
import dev.mutarank.streams.review.internal.LabelLine;
import dev.mutarank.streams.review.internal.Teamwork;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes that read past labels. */
record ReviewRoutes(Pipeline pipeline, ConsoleSettings settings, Task task) {
  private static final int USUAL_PAGE = 50;
  private static final int LARGEST_PAGE = 1_000;
  private static final Pattern CURSOR = Pattern.compile("(-?\\d{1,18}):(.*)", Pattern.DOTALL);

  /** A suspect's score as a whole number, so that one cursor serves both orders. */
  private static final double DOUBT_STEPS = 1e9;

  /**
   * One page.
   *
   * @param total how many match, on all pages
   * @param next the value of {@code after} for the next page; null on the last
   */
  private record Page(int total, List<LabelRow> items, @Nullable String next) {}

  private record Team(@JsonUnwrapped Teamwork work, double secondShare, int awaitingOpinion) {}

  /** A place in a list, which stays valid while labels come and go. The largest key is first. */
  private record Place(long key, String id) implements Comparable<Place> {
    @Override
    public int compareTo(Place other) {
      return key != other.key ? Long.compare(other.key, key) : id.compareTo(other.id);
    }
  }

  private record Listed(Place place, LabelLine line, String suggested) {
    Listed(LabelLine line) {
      this(new Place(line.changedAt(), line.id()), line, "");
    }
  }

  void addTo(Routes routes) {
    routes.get("/labels", context -> context.json(page(context)));
    routes.get(
        "/agreement",
        context ->
            context.json(
                new Team(
                    Teamwork.of(histories().all()),
                    settings.secondShare(),
                    histories().awaitingOpinion(settings.secondShare()))));
    routes.get(
        "/confusions",
        context ->
            context.json(
                Map.of(
                    "cells",
                    task instanceof Classification ? Confusion.of(histories().all()) : List.of())));
  }

  private Page page(Context context) {
    int limit = (int) Queries.whole(context, "limit", USUAL_PAGE, 1, LARGEST_PAGE);
    Place after = after(Queries.text(context, "after"));
    Predicate<LabelLine> wanted = LabelFilter.of(context, task, settings.display()::titleOf);
    List<Listed> matches = candidates(context).filter(one -> wanted.test(one.line)).toList();
    List<Listed> rest =
        matches.stream().filter(one -> one.place.compareTo(after) > 0).limit(limit + 1L).toList();
    Place last = rest.size() > limit ? rest.get(limit - 1).place : null;
    return new Page(
        matches.size(),
        rest.stream()
            .limit(limit)
            .map(one -> LabelRow.of(one.line.history(), task, one.suggested))
            .toList(),
        last == null ? null : last.key + ":" + last.id);
  }

  /** In the order of their places. */
  private Stream<Listed> candidates(Context context) {
    List<String> ids = context.queryParams("id").stream().map(Queries::id).distinct().toList();
    if (Queries.text(context, "state").equals(LabelFilter.SUSPECT)) {
      return pipeline.findings().orElseThrow().suspects().suspects().stream()
          .filter(suspect -> suspect.looksWrong() && (ids.isEmpty() || ids.contains(suspect.id())))
          .flatMap(this::listed)
          .sorted(Comparator.comparing(Listed::place));
    }
    return ids.isEmpty()
        ? histories().all().stream().map(Listed::new)
        : ids.stream()
            .flatMap(id -> histories().find(id).stream())
            .map(Listed::new)
            .sorted(Comparator.comparing(Listed::place));
  }

  private Stream<Listed> listed(SuspectLabels.Suspect suspect) {
    return histories().find(suspect.id()).stream()
        .filter(line -> line.label().equals(suspect.label()))
        .map(
            line ->
                new Listed(
                    new Place(Math.round(DOUBT_STEPS * suspect.score()), line.id()),
                    line,
                    suspect.suggested()));
  }

  private static Place after(String cursor) {
    Matcher parts = CURSOR.matcher(cursor);
    if (cursor.isEmpty()) {
      return new Place(Long.MAX_VALUE, "");
    } else if (!parts.matches()) {
      throw new Refusal(HttpStatus.BAD_REQUEST, "after must be the \"next\" of the page before");
    }
    return new Place(Long.parseLong(parts.group(1)), parts.group(2));
  }

  private HistoryView histories() {
    return pipeline.histories();
  }
}
