package dev.mutarank.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.rank.Features;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.schemas.Priority;
import dev.mutarank.schemas.avro.FeatureRecord;
import dev.mutarank.schemas.avro.internal.DeskReply;
import dev.mutarank.schemas.avro.internal.InputSight;
import dev.mutarank.streams.Pipeline;
import dev.mutarank.streams.Wire;
import dev.mutarank.streams.internal.LiveRecords;
import dev.mutarank.streams.queue.Desk;
import dev.mutarank.streams.review.internal.LabelHistory;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes that show inputs. Of an audit item they give nothing that the model said. */
record ItemRoutes(Pipeline pipeline, Desk desk, Items items) {
  private static final int MOST_LIKELY = 10;
  private static final int MOST_SIMILAR = 3;
  private static final int MOST_PREVIEWS = 50;

  /** How many of a family's mutants disagree with the model. */
  record Votes(String family, int against, int mutants) {}

  /**
   * What the model and its mutants made of an input.
   *
   * @param likely the classes that it is likeliest to have, likeliest first
   */
  record Opinion(
      String predicted,
      float score,
      String reason,
      List<Float> probabilities,
      List<Votes> votes,
      List<String> likely) {}

  /** A labeled input that is like the one shown. */
  record Similar(String id, String label) {}

  /**
   * One input.
   *
   * @param opinion null for an audit item, and for an input that another bundle scored
   * @param labeling who has decided what about it, and the revision that a write may name
   */
  record Item(
      String id,
      List<String> classes,
      @JsonUnwrapped InputContent content,
      int duplicates,
      @Nullable Opinion opinion,
      boolean audit,
      boolean pending,
      List<Similar> similar,
      LabelRow labeling) {}

  void addTo(Routes routes) {
    routes.get("/items", context -> context.json(item(Queries.id(context))));
    routes.post("/previews", this::previews);
  }

  private Item item(String id) throws InterruptedException {
    DeskReply reply = desk.look(List.of(id)).get(id);
    InputSight sight = reply == null ? null : reply.getSight();
    if (reply == null || sight == null) {
      throw new Refusal(
          HttpStatus.NOT_FOUND,
          "no such input is known here: it has not been scored yet, or has expired or been erased");
    }
    Optional<Priority> place = pipeline.queue().find(id);
    boolean audit = sight.getAudit() || place.filter(Priority::audit).isPresent();
    boolean explained = !audit && !sight.getReason().isEmpty();
    FeatureRecord features = sight.getFeatures();
    return new Item(
        id,
        task().choices(),
        items.content(
            new Input(id, sight.getData()),
            explained ? List.of(features.getAnswer(), features.getRival()) : List.of()),
        place.map(Priority::duplicates).orElse(0),
        explained ? opinion(sight) : null,
        audit,
        reply.getPending(),
        explained ? similar(id, sight) : List.of(),
        LabelRow.of(LabelHistory.of(id, reply.getHistory()), task()));
  }

  private Opinion opinion(InputSight sight) {
    Features features = Wire.toFeatures(sight.getFeatures());
    return new Opinion(
        sight.getFeatures().getPredicted(),
        sight.getScore(),
        sight.getReason(),
        task() instanceof Classification ? sight.getFeatures().getProbabilities() : List.of(),
        layout().families().stream().map(family -> votes(family, features)).toList(),
        task() instanceof Classification
            ? likely(features, sight.getScore())
            : likelyAnswers(sight, features));
  }

  /** The answer, then its rival. Another bundle's features are never explained. */
  private List<String> likelyAnswers(InputSight sight, Features features) {
    return Stream.of(sight.getFeatures().getPredicted(), task().rival(features))
        .filter(one -> !one.isEmpty())
        .distinct()
        .toList();
  }

  private Task task() {
    return items.bundle().task();
  }

  private Votes votes(String family, Features features) {
    BitSet bits = layout().bitsOf(family);
    return new Votes(family, features.killsAmong(bits), bits.cardinality());
  }

  /** The answer and its rival, of which the score favours one, and then by the model's own odds. */
  private List<String> likely(Features features, float score) {
    float[] odds = features.probabilities();
    double least = IntStream.range(0, odds.length).mapToDouble(c -> odds[c]).min().orElse(0);
    Stream<Integer> leading =
        features.isNoClass()
            ? Stream.of(features.rival())
            : score > 0.5
                ? Stream.of(features.rival(), features.answer())
                : Stream.of(features.answer(), features.rival());
    Stream<Integer> rest =
        IntStream.range(0, odds.length)
            .filter(c -> odds[c] > least)
            .boxed()
            .sorted(Comparator.comparingDouble(c -> -odds[c]));
    return Stream.concat(leading, rest)
        .distinct()
        .limit(MOST_LIKELY)
        .map(layout().classes()::get)
        .toList();
  }

  private List<Similar> similar(String id, InputSight sight) {
    return pipeline
        .similar()
        .nearest(id, LiveRecords.valuesOf(sight.getVector()), MOST_SIMILAR)
        .stream()
        .map(other -> new Similar(other, items.labelOf(other)))
        .filter(other -> !other.label.isEmpty())
        .toList();
  }

  /** Ids can be long, so they come in a body. */
  private void previews(Context context) throws IOException, InterruptedException {
    JsonNode ids = Json.object(new String(Access.body(context), UTF_8), "the body").path("ids");
    if (!ids.isArray() || ids.size() > MOST_PREVIEWS) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST, "send \"ids\", a list of up to " + MOST_PREVIEWS + " ids");
    }
    Map<String, InputContent.Preview> previews = new HashMap<>();
    desk.look(ids.valueStream().map(id -> Queries.id(id.asText())).toList())
        .forEach(
            (id, reply) ->
                Optional.ofNullable(reply.getSight())
                    .ifPresent(
                        sight -> previews.put(id, items.preview(new Input(id, sight.getData())))));
    context.json(Map.of("previews", previews));
  }

  private Layout layout() {
    return items.bundle().featurizer().layout();
  }
}
