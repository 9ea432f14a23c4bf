package dev.mutarank.engine.table;

import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Extended;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.table.internal.TableProvider;
import java.io.IOException;
import java.util.List;

/**
 * A table's kind with the user's relations as one more family of mutants.
 *
 * @deprecated Use {@link TableKind#with}.
 */
@Deprecated
public final class Related extends Extended<TableRow> {
  private final RelationProbe probe;

  private Related(TableKind kind, RelationProbe probe) {
    super(kind, probe.group());
    this.probe = probe;
  }

  /** Where too few labels leave only the model's confidence, violations go first. */
  public static Trained addTo(Trained table, List<Relation> relations) {
    return new Trained(
        of((TableKind) table.kind(), relations),
        table.reference(),
        table.recipe(),
        TableProvider.methodWithRelations(table.method()),
        table.seed());
  }

  /** With the bundle's relations, if it has any. */
  public static Kind<TableRow> read(TableKind kind, ArchiveReader archive) {
    List<Relation> relations = TableProvider.relations(archive);
    return relations.isEmpty() ? kind : of(kind, relations);
  }

  private static Related of(TableKind kind, List<Relation> relations) {
    return new Related(kind, new RelationProbe(relations, kind.columns(), kind.probes().get(0)));
  }

  @Override
  protected List<float[]> measure(List<TableRow> rows) {
    return probe.run(rows);
  }

  @Override
  public void save(ArchiveWriter archive) throws IOException {
    archive.addJson(TableProvider.RELATIONS, probe.relations());
    super.save(archive);
  }
}
