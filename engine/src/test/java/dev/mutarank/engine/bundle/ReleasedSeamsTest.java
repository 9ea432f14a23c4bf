package dev.mutarank.engine.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.archive.ArchiveReader;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.kind.Answering;
import dev.mutarank.engine.kind.Decision;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.Shard;
import dev.mutarank.engine.kind.Trained;
import dev.mutarank.engine.kind.internal.BatchScorer;
import dev.mutarank.engine.kind.internal.ParsedInput;
import dev.mutarank.engine.rank.Methods;
import dev.mutarank.engine.rank.ReferenceMode;
import dev.mutarank.engine.table.Column;
import dev.mutarank.engine.table.Related;
import dev.mutarank.engine.table.Relation;
import dev.mutarank.engine.table.RelationFile;
import dev.mutarank.engine.table.TableKind;
import dev.mutarank.engine.table.TableRecipe;
import dev.mutarank.engine.table.TableSubject;
import dev.mutarank.engine.tensor.Compute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that stack the released wrappers, or wrap a kind themselves, keep their results. */
@SuppressWarnings("deprecation")
class ReleasedSeamsTest {
  private static final Path STORED = Path.of("src/test/resources/stored/format-3-table.bundle");

  @TempDir Path folder;

  @Test
  void theReleasedWrappersGiveWhatTheScorerGives() throws IOException {
    SampleTable.assumeXgboost();
    try (Compute compute = new Compute("cpu")) {
      TableSubject subject =
          SampleTable.subject("logistic.onnx", SampleTable.ROWS, "label", compute);
      Trained plain =
          TableKind.train(subject, TableRecipe.named(Methods.DEFAULT), 0, compute, Progress.SILENT);
      String number =
          subject.columns().all().stream()
              .filter(column -> column.type() == Column.Type.NUMBER)
              .findFirst()
              .orElseThrow()
              .name();
      List<Relation> relations =
          RelationFile.read(
              Files.writeString(
                  folder.resolve("relations"), "swapping " + number + " changes nothing"),
              subject.columns(),
              subject.classes());
      Trained flat =
          new Trained(
              ((TableKind) plain.kind()).with(relations),
              plain.reference(),
              plain.recipe(),
              plain.method(),
              plain.seed());

      Preparation.write(
          Related.addTo(plain, relations),
          ReferenceMode.AUTO,
          folder.resolve("wrapped"),
          Progress.SILENT);
      Preparation.write(flat, ReferenceMode.AUTO, folder.resolve("flat"), Progress.SILENT);

      assertThat(folder.resolve("wrapped")).hasSameBinaryContentAs(folder.resolve("flat"));
      Input row = subject.rows().values().iterator().next();
      List<Input> logged =
          IntStream.range(0, 2)
              .mapToObj(c -> Prediction.ofClass(c, 2).attachTo(row, subject.classes()))
              .toList();
      assertThat(Judgement.of(new Answering<>(plain.kind(), Decision.TOP, true), logged, Shard.ALL))
          .map(one -> ((Judgement.Judged) one).outcomes().get(0).answer())
          .containsExactly(0, 1);
    }
  }

  @Test
  void aWrapperSeesThePredictionThatAFileGave() {
    try (Compute compute = new Compute("cpu");
        Bundle bundle = Bundle.open(STORED)) {
      Input given =
          SampleTable.subject("logistic.onnx", SampleTable.ROWS, "label", compute)
              .rows()
              .values()
              .iterator()
              .next();
      BatchScorer<?> scorer =
          BatchScorer.of(new Answering<>(bundle.kind(compute), Decision.TOP, true));
      List<ParsedInput> logged =
          IntStream.range(0, 2)
              .mapToObj(c -> new ParsedInput(given).answeredBy(Prediction.ofClass(c, 2)))
              .toList();

      assertThat(scorer.judge(logged, Shard.ALL))
          .map(one -> ((Judgement.Judged) one).outcomes().get(0).answer())
          .containsExactly(0, 1);
    }
  }

  @Test
  void aBundleWhoseGroupsLoadInAnotherOrderIsRefused() {
    Path reordered = folder.resolve("reordered.bundle");
    try (ArchiveReader stored = ArchiveReader.open(STORED)) {
      BundleDescription was = stored.readJson(BundleDescription.PART, BundleDescription.class);
      List<Group> groups = new ArrayList<>(was.layout().groups());
      Collections.swap(groups, groups.size() - 2, groups.size() - 3);
      ArchiveWriter.write(
          reordered,
          archive -> {
            archive.addJson(
                BundleDescription.PART,
                new BundleDescription(
                    was.kind(),
                    was.recipe(),
                    was.seed(),
                    new Layout(was.layout().classes(), groups),
                    was.pool(),
                    was.ranker(),
                    was.labeledIds()));
            for (String part :
                List.of("detector.json", "table/parts.json", "table/relations.json")) {
              if (stored.has(part)) {
                archive.add(part, out -> stored.read(part, in -> in.transferTo(out)));
              }
            }
          });
    }

    try (Bundle bundle = Bundle.open(reordered);
        Compute compute = new Compute("cpu")) {
      assertThatThrownBy(() -> bundle.kind(compute))
          .isInstanceOf(BadInputException.class)
          .hasMessageContainingAll("5 forest, 5 shallow", "5 shallow, 5 forest", "rerun prepare");
    }
  }
}
