package dev.mutarank.engine.table;

import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Extended;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.Violations;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/** A table's kind with the user's relations as one more family of mutants. */
public final class Related extends Extended<TableRow> {
  private static final String PART = "table/relations.json";

  private final TableKind kind;
  private final List<Relation> relations;

  private Related(TableKind kind, List<Relation> relations) {
    super(
        kind,
        new Group(
            "relations",
            Group.Role.RELATIONS,
            Violations.FAMILY,
            relations.size(),
            relations.stream().map(Relation::text).toList()));
    this.kind = kind;
    this.relations = relations;
  }

  /** Where too few labels leave only the model's confidence, violations go first. */
  public static Trained addTo(Trained table, List<Relation> relations) {
    return new Trained(
        new Related((TableKind) table.kind(), relations),
        table.reference(),
        table.recipe(),
        table.method().equals(Methods.CONFIDENCE) ? Methods.RELATIONS : table.method(),
        table.seed());
  }

  /** With the bundle's relations, if it has any. */
  public static Kind<TableRow> read(TableKind kind, ArchiveReader archive) {
    return archive.has(PART)
        ? new Related(kind, List.of(archive.readJson(PART, Relation[].class)))
        : kind;
  }

  @Override
  protected List<float[]> measure(List<TableRow> rows) {
    List<float[]> before = answers(rows);
    float[][] violations = new float[rows.size()][relations.size()];
    for (int r = 0; r < relations.size(); r++) {
      Relation relation = relations.get(r);
      List<List<TableRow>> copies =
          rows.stream().map(row -> relation.followUps(row, kind.columns())).toList();
      Iterator<float[]> after = answers(copies.stream().flatMap(List::stream).toList()).iterator();
      for (int row = 0; row < rows.size(); row++) {
        for (int left = copies.get(row).size(); left > 0; left--) {
          violations[row][r] =
              Math.max(violations[row][r], relation.violation(before.get(row), after.next()));
        }
      }
    }
    return List.of(violations);
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    archive.addJson(PART, relations);
    super.save(archive);
  }

  private List<float[]> answers(List<TableRow> rows) {
    return kind.run(layout().groups().get(0), rows).stream().map(Outcome::values).toList();
  }
}
