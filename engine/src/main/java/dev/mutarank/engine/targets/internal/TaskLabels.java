package dev.mutarank.engine.targets.internal;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.bundle.internal.PrepareRequest;
import dev.mutarank.engine.files.CsvFile;
import dev.mutarank.engine.files.LabelFile;
import dev.mutarank.engine.files.TableFiles;
import dev.mutarank.engine.source.Source;
import dev.mutarank.engine.task.internal.TaskChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The labels that {@code prepare} is given for a {@link TargetTask}, in the task's spelling.
 *
 * @param files how the data's tables name their columns, with that of the labels made plain
 */
record TaskLabels(Map<String, String> byId, TableFiles files) {
  private static final int FEWEST = 50;

  static TaskLabels read(PrepareRequest.Data data, TaskChoice choice) {
    TableFiles files = data.labels().isPresent() ? data.table() : withOwnColumn(data);
    TableFiles spelled = files.readingLabels(choice::checked);
    Path path = data.labels().orElse(data.path());
    Map<String, String> byId = new LinkedHashMap<>(LabelFile.read(path, spelled).byId());
    data.heldOut().ifPresent(file -> byId.putAll(LabelFile.read(file, spelled).byId()));
    int different = Set.copyOf(byId.values()).size();
    if (byId.size() < FEWEST || different < 2) {
      throw new BadInputException(
          "--task needs %s labels that are not all alike, and %s has %s, with %s different; label some more inputs"
              .formatted(FEWEST, path, byId.size(), different));
    }
    return new TaskLabels(byId, files);
  }

  /** A column named y would otherwise be taken for a feature too. */
  private static TableFiles withOwnColumn(PrepareRequest.Data data) {
    Optional<String> column =
        Source.findAny(data.path()).isPresent()
                || (Files.isDirectory(data.path()) && !CsvFile.isFolderOfParts(data.path()))
            ? Optional.empty()
            : LabelFile.columnIn(data.table().open(data.path(), List.of()).file(), data.table());
    if (column.isEmpty()) {
      throw new BadInputException(
          "--task needs labels, and %s has none; give a file of id,label as --labels, or name their column with --label-column"
              .formatted(data.path()));
    }
    TableFiles files = data.table();
    return new TableFiles(files.idColumn(), column, files.ignoredColumns(), files.onBadRow());
  }
}
