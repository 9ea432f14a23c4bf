package dev.mutarank.engine.bundle;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.Progress;
import dev.mutarank.engine.bundle.internal.InputSource;
import dev.mutarank.engine.kind.Judgement;
import dev.mutarank.engine.kind.Prediction;
import dev.mutarank.engine.kind.PredictionFile;
import dev.mutarank.engine.kind.Shard;
import dev.mutarank.engine.kind.internal.BatchScorer;
import dev.mutarank.engine.kind.internal.ParsedInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Scores a user's files a batch at a time, so that their size costs no memory here. */
final class FileScoring {
  /** A batch of large inputs is cut short at this many characters. */
  private static final int BATCH_DATA = 32 << 20;

  private static final String TASK = "Running mutants";

  private final BatchScorer<?> scorer;
  private final Selection selection;
  private final BiConsumer<String, Judgement.Judged> action;
  private final Progress progress;
  private final BadRows badRows;
  private final List<ParsedInput> batch = new ArrayList<>();
  private final List<Function<String, BadInputException>> faults = new ArrayList<>();
  private long batchData;
  private long seen;

  /** {@code action} gets each input's id and judgement. */
  FileScoring(
      BatchScorer<?> scorer,
      Selection selection,
      BiConsumer<String, Judgement.Judged> action,
      Progress progress) {
    this.scorer = scorer;
    this.selection = selection;
    this.action = action;
    this.progress = progress;
    badRows = new BadRows(selection.skipBadRows(), progress);
  }

  /** Unless the inputs are {@code partOfMore}, predictions without ids must match them by place. */
  void run(InputSource source, boolean partOfMore) {
    progress.note("Running mutants on " + scorer.device());
    Optional<PredictionFile> file =
        selection.predictions().map(path -> PredictionFile.open(path, selection.table()));
    Map<String, Prediction> predictions =
        file.map(one -> one.read(scorer.layout().classes(), badRows, progress)).orElse(Map.of());
    long total = source.count().getAsLong();
    boolean byPlace = file.filter(PredictionFile::lacksIds).isPresent() && !partOfMore;
    source.forEach(
        entry -> {
          seen++;
          if (!selection.wanted().test(entry.id())) {
            return;
          }
          if (byPlace && predictions.size() > total) {
            throw new BadInputException(
                "%s has no ids, and %d rows for %d inputs; add an id column to both files"
                    .formatted(selection.predictions().orElseThrow(), predictions.size(), total));
          }
          add(entry, predictions.get(entry.id()));
          if (batch.size() >= scorer.batchSize() || batchData >= BATCH_DATA) {
            flush();
            progress.advance(TASK, seen - 1, total);
          }
        });
    flush();
    progress.advance(TASK, total, total);
    badRows.sumUp();
  }

  private void add(InputSource.Entry entry, @Nullable Prediction logged) {
    try {
      ParsedInput input = entry.input().get();
      if (logged == null && selection.predictions().isPresent()) {
        throw new BadInputException(
            "id %s has no usable prediction in %s; add one"
                .formatted(BadInputException.quote(input.id()), selection.predictions().get()));
      }
      batch.add(input.answeredBy(logged));
      faults.add(entry.fault());
      batchData += input.size();
    } catch (BadInputException e) {
      badRows.accept(entry.fault().apply(String.valueOf(e.getMessage())));
    }
  }

  private void flush() {
    List<Judgement> judgements = scorer.judge(batch, Shard.ALL);
    for (int i = 0; i < batch.size(); i++) {
      if (judgements.get(i) instanceof Judgement.Judged judged) {
        action.accept(batch.get(i).id(), judged);
      } else {
        badRows.accept(faults.get(i).apply(((Judgement.Refused) judgements.get(i)).cause()));
      }
    }
    batch.clear();
    batchData = 0;
    faults.clear();
  }
}
