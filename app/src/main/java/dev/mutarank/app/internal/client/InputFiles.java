package dev.mutarank.app.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.app.internal.options.FileIdOption;
import dev.mutarank.app.internal.options.TableOptions;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.bundle.internal.InputSource;
import dev.mutarank.engine.bundle.internal.KindProvider;
import dev.mutarank.engine.deep.internal.DeepSources;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.image.ImageMedium;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.sequence.SequenceMedium;
import dev.mutarank.engine.source.Entry;
import dev.mutarank.engine.source.Source;
import dev.mutarank.engine.text.TextMedium;
import dev.mutarank.schemas.Envelopes;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads what {@code send} is given as inputs. */
record InputFiles(
    Path path,
    TableOptions options,
    FileIdOption fileIds,
    Set<String> labeled,
    Served served,
    GraphReading graph) {
  /** Room for the record's framing and a model version. */
  private static final int ENVELOPE = 200;

  /** How to read a graph's folder. Without a kind, it stands for its nodes. */
  record GraphReading(Optional<KindProvider> kind, GraphFiles files) {}

  /**
   * Hands over a folder's or an array's inputs, a graph's nodes, edges or whole graphs, a list's
   * ids or a table's rows, each with its logged prediction.
   */
  void forEach(Progress progress, Consumer<Input> action) {
    BadRows badRows = new BadRows(options.skipBadRows, progress);
    TableFiles files = options.files(graph.files.ignoredColumns()).withBadRowsTo(badRows);
    Optional<Map<String, String>> logged =
        Optional.ofNullable(options.predictions)
            .map(file -> served.predictions(file, files, progress).byId());
    Function<Input, Input> complete =
        input -> fitting(logged.map(all -> answered(input, all)).orElse(input));
    Consumer<Entry> take = entry -> entry.read(complete, badRows).ifPresent(action);
    Source source = Source.findAny(path).orElse(null);
    Optional<InputSource> ofGraph =
        graph.kind.flatMap(kind -> kind.inputsOfGraph(path, graph.files, files, progress));
    if (ofGraph.isPresent()) {
      ofGraph
          .get()
          .forEach(
              one ->
                  take.accept(
                      new Entry(one.id(), () -> one.input().get().toInput().data(), one.fault())));
    } else if (graph.files.undirected() || graph.files.edges().isPresent()) {
      throw new BadInputException(
          "--undirected and --edges are for a folder of whole graphs or edges; leave them out");
    } else if (source == null) {
      rows(
          files,
          progress,
          row -> take.accept(new Entry(row.id(), row::data, BadInputException::new)));
    } else {
      source.warnOfLeftOut(progress);
      Set<String> known = logged.map(Map::keySet).orElse(labeled);
      source.named(DeepSources.fileIds(fileIds.chosen(), source, () -> known)).forEach(take);
    }
    badRows.sumUp();
  }

  private Input answered(Input input, Map<String, String> logged) {
    String prediction = logged.get(input.id());
    if (prediction == null) {
      throw new BadInputException(
          "%s has no usable prediction for id %s; add one"
              .formatted(options.predictions, BadInputException.quote(input.id())));
    }
    ObjectNode data = Json.object(input.data(), "the input");
    data.set(Prediction.FIELD, Json.object(prediction, "the prediction"));
    return new Input(input.id(), data.toString());
  }

  private static Input fitting(Input input) {
    int bytes =
        input.data().getBytes(UTF_8).length + 2 * input.id().getBytes(UTF_8).length + ENVELOPE;
    if (bytes > Envelopes.LARGEST_RECORD) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "input %s would make a record of %,d bytes, and the limit is %,d; make it smaller",
              BadInputException.quote(input.id()),
              bytes,
              Envelopes.LARGEST_RECORD));
    }
    return input;
  }

  private void rows(TableFiles files, Progress progress, Consumer<Input> action) {
    if (GraphFiles.mayBeOne(path)) {
      GraphFiles.readIds(path).stream().map(Input::of).forEach(action);
      return;
    }
    TableFiles.Table table = files.open(path, List.of());
    boolean content =
        !Collections.disjoint(
            table.names(),
            List.of(ImageMedium.NAME, TextMedium.NAME, SequenceMedium.NAME, "embedding"));
    if (!content && (table.file().header().size() == 1 || table.features().isEmpty())) {
      IdFile.read(path).stream().map(Input::of).forEach(action);
    } else {
      files.check(table, path, progress);
      if (table.id().isEmpty()) {
        progress.warn(
            "these rows replace any earlier ones that were numbered from 0, and take their labels; add an id column");
      }
      Optional.ofNullable(options.predictions)
          .ifPresent(file -> files.requireJoin(table, path, file));
      table.forEachAllowingRepeats(
          (id, row) -> action.accept(new Input(id, table.fields(row).toString())));
    }
  }
}
