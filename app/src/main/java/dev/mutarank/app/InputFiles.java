package dev.mutarank.app;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.BadRows;
import dev.mutarank.engine.files.IdFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.graph.GraphFiles;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads what {@code send} is given as inputs. */
final class InputFiles {
  private InputFiles() {}

  /**
   * Hands over a graph folder's nodes, a list's ids, or a table's rows, each with its logged
   * prediction.
   */
  static void forEach(
      Path path,
      TableFiles files,
      TableOptions options,
      Progress progress,
      Consumer<Input> action) {
    if (options.predictions == null) {
      rows(path, files, progress, action);
      return;
    }
    BadRows badRows = new BadRows(options.skipBadRows, progress);
    Map<String, String> logged = PredictionFile.open(options.predictions, files).fields();
    rows(
        path,
        files,
        progress,
        input -> {
          String prediction = logged.get(input.id());
          if (prediction == null) {
            badRows.accept(
                new BadInputException(
                    "%s has no usable prediction for id %s; add one"
                        .formatted(options.predictions, BadInputException.quote(input.id()))));
          } else {
            action.accept(
                new Input(
                    input.id(),
                    Json.object(input.data(), "the input")
                        .set(Prediction.FIELD, Json.object(prediction, "the prediction"))
                        .toString()));
          }
        });
    badRows.sumUp();
  }

  private static void rows(Path path, TableFiles files, Progress progress, Consumer<Input> action) {
    if (Files.isDirectory(path)) {
      GraphFiles.readIds(path).stream().map(Input::of).forEach(action);
      return;
    }
    TableFiles.Table table = files.open(path, List.of());
    if (table.file().header().size() == 1 || table.features().isEmpty()) {
      IdFile.read(path).stream().map(Input::of).forEach(action);
    } else {
      files.check(table, path, progress);
      if (table.id().isEmpty()) {
        progress.warn(
            "these rows replace any earlier ones that were numbered from 0, and take their labels; add an id column");
      }
      table.forEachAllowingRepeats(
          (id, row) -> action.accept(new Input(id, table.fields(row).toString())));
    }
  }
}
