package dev.mutarank.engine.table;

import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import java.io.IOException;
import java.util.List;

/**
 * Everything that a table bundle stores of its model and mutants.
 *
 * @param model none where predictions are logged
 * @param logits whether the model gives logits, which need a softmax to become probabilities
 * @param ids of the rows that the mutants were trained on, where they are the user's own
 */
public record TableParts(
    String recipe,
    long seed,
    List<String> classes,
    Columns columns,
    List<TableModel> model,
    boolean logits,
    TableRecipe.Mutants mutants,
    List<String> ids) {
  private static final String PARTS = "table/parts.json";
  private static final String IDS = "table/ids.json";

  /** Reads all but the ids. */
  public static TableParts read(ArchiveReader archive) {
    return archive.readJson(PARTS, TableParts.class);
  }

  public static List<String> readIds(ArchiveReader archive) {
    return List.of(archive.readJson(IDS, String[].class));
  }

  void write(ArchiveWriter archive) throws IOException {
    archive.addJson(
        PARTS, new TableParts(recipe, seed, classes, columns, model, logits, mutants, List.of()));
    archive.addJson(IDS, ids);
  }
}
